#pragma once

namespace hone {

/// How many compile workers this process's cores and the free memory allow; at least one.
[[nodiscard]] int affordable_jobs();

}  // namespace hone

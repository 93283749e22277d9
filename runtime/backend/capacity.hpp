#pragma once

#include <string>

namespace hone {

/// How many compile workers this process's cores and the free memory allow; at least one.
[[nodiscard]] int affordable_jobs();

/// The same for processes that run on the same cores of the same machine.
[[nodiscard]] std::string name_of_cores();

}  // namespace hone

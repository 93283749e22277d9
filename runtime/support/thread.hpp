#pragma once

#include <functional>
#include <thread>

namespace hone {

/// A thread that never takes one of the application's signals. Throws UnavailableError.
[[nodiscard]] std::thread start_thread(std::function<void()> body);

/// Holds for this thread, and those that it starts. They keep their own priority, since the
/// application waits for them at its exit, and shares locks with them.
void start_workers_at_lowest_priority();
[[nodiscard]] bool starts_workers_at_lowest_priority();

}  // namespace hone

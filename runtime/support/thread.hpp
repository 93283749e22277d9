#pragma once

#include <functional>
#include <thread>

namespace hone {

/// A thread that never takes one of the application's signals. Throws UnavailableError.
[[nodiscard]] std::thread start_thread(std::function<void()> body);

}  // namespace hone

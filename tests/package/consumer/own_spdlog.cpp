#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "increment.hpp"

// Were the two copies of spdlog one, these settings would restyle or silence hone's line, or hone
// would replace the application's logger.
int main() {
  spdlog::set_default_logger(spdlog::stdout_logger_mt("hone"));
  spdlog::set_pattern("app says: %v");
  spdlog::set_level(spdlog::level::critical);

  spdlog::critical("before");
  const bool right = increments_once(increment_program().kernel("increment"));
  spdlog::critical("after");
  return right ? 0 : 1;
}

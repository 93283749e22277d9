#pragma once

#include <vector>

#include "tuning/engine.hpp"

namespace hone {

[[nodiscard]] std::vector<Check> diagnose(Engine& engine);

}  // namespace hone

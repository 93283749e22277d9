#pragma once

#include <vector>

#include "service/service_state.hpp"

namespace hone {

[[nodiscard]] std::vector<Check> diagnose(detail::ServiceState& service);

}  // namespace hone

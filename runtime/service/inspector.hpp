#pragma once

#include "hone/inspection.hpp"
#include "service/program_state.hpp"

namespace hone {

[[nodiscard]] Inspection inspect(detail::ServiceState& service, Subject subject,
                                 const InspectOptions& options);

}  // namespace hone

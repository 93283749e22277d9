#pragma once

#include <functional>

#include "hone/team.hpp"
#include "service/program_state.hpp"

namespace hone {

/// Collective. One rank finds the kernel's signature, and the Services of the others then have it.
void share_signature(Team& team, const detail::ProgramState& program,
                     const std::function<Subject()>& make_subject);

}  // namespace hone

#pragma once

#include <optional>

#include "ptx/editing.hpp"
#include "ptx/lanes/lanes.hpp"

namespace hone::ptx {

/// Code that runs one thread's body for all lanes, an instruction at a time, and then returns.
/// Their loads thus overlap, and what they have in common is computed once. If they part, at a
/// branch or at a load that was to be one vector, it jumps to `on_parting`, and nothing has changed
/// beyond the thread.
///
/// `body` starts with its declarations. Nothing if lanes could part after such a change, if the
/// body has something that cannot be copied, or if the code or the stack would be too large.
[[nodiscard]] std::optional<Body> interleave(Body body, const Lanes& lanes,
                                             std::string_view on_parting);

}  // namespace hone::ptx

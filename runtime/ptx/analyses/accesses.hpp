#pragma once

#include "model/build.hpp"
#include "ptx/analyses/dataflow.hpp"

namespace hone {

/// `functions` is a kernel, and then all that it may call.
[[nodiscard]] Accesses analyze_accesses(const ptx::Functions& functions, const ptx::Dataflow& flow);

struct FollowedPointer {
  PointerUse use;
  ptx::Dataflow::Reach reach;
};

/// The pointers in the parameters, also within structs. None unless they and the program's
/// variables are all that the kernel reaches memory through.
[[nodiscard]] std::vector<FollowedPointer> follow_pointers(const ptx::Functions& functions,
                                                           const ptx::Dataflow& flow);

}  // namespace hone

#pragma once

#include <optional>
#include <vector>

#include "model/build.hpp"
#include "model/geometry.hpp"
#include "model/signature.hpp"
#include "trial/layout.hpp"

namespace hone {

/// An argument as the kernel receives it.
struct PassedArgument {
  Bytes bytes;
  detail::HostType element;             ///< what the caller's pointer points to
  std::optional<std::uint64_t> extent;  ///< from hone::span
};

/// One launch, with all that decides what it does.
struct Call {
  const Signature& signature;
  const ShapeData& shape;
  const Build& baseline;
  std::vector<PassedArgument> arguments;
  std::vector<GlobalValue> globals;
  bool may_wait = true;  ///< for the stream, as reading from the GPU does
  /// Its trials run on the application's memory, where what is left out cannot be put back.
  bool is_in_place = false;
  std::optional<Original> original{};
  /// Trials may have GPU memory in place of a little pinned host memory. That misleads their times,
  /// so it is only for winners that are timed again inside the application.
  bool may_copy_pinned = false;
};

}  // namespace hone

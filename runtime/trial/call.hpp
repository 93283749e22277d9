#pragma once

#include <optional>
#include <vector>

#include "model/build.hpp"
#include "model/geometry.hpp"
#include "model/signature.hpp"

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
};

}  // namespace hone

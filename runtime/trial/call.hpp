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
  std::vector<Mirror> variables{};
  std::optional<Original> original{};
  /// It crosses the bus for the snapshot and for each check, and the worker pins as much again.
  std::uint64_t max_pinned_bytes = std::uint64_t{1} << 30U;
};

}  // namespace hone

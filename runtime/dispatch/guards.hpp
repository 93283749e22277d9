#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "cuda/ranges.hpp"
#include "model/guard.hpp"
#include "model/signature.hpp"

namespace hone {

/// The arguments of one launch, as given and as the kernel receives them.
struct Passed {
  std::span<const Argument> given;
  void** bound = nullptr;

  /// Of a number or a pointer.
  [[nodiscard]] std::uint64_t bits(Position position, std::size_t size) const;

  /// The addresses that a pointer may reach: its span, or else its whole allocation. The driver is
  /// asked each time, since the same address may be another allocation's by the next launch.
  [[nodiscard]] std::optional<cuda::Range> reach(Position position) const;
};

[[nodiscard]] bool do_not_alias(std::span<const NoAlias> pairs, const Passed& passed);
[[nodiscard]] bool holds(const Guard& guard, const Passed& passed);

/// Such as "n=4096, pointers apart".
[[nodiscard]] std::string to_string(const Guard& guard, const Signature& signature);

}  // namespace hone

#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "dispatch/plan.hpp"

namespace hone {

/// A call that has passed every check, for the launches that repeat it with other values. They find
/// all that they need in one place, which matters since the driver's launch empties the CPU's
/// caches.
class Shortcut {
 public:
  /// It holds for as long as `settled` is `plan`. Null for a call that is too unusual to have one.
  [[nodiscard]] static std::unique_ptr<const Shortcut> make(const std::atomic<const Plan*>& settled,
                                                            const Plan& plan,
                                                            const Plan::Selection& selection,
                                                            const Request& request,
                                                            const Signature& signature);

  /// False, with nothing launched, unless the plan would launch the same variant in the same grid.
  [[nodiscard]] bool launch(const ShapeData& shape, std::span<const Argument> arguments) const;

 private:
  static constexpr std::size_t max_arguments = 32;

  /// Where the kernel's value lies in an argument.
  enum class From : std::uint8_t { bits, address, real_as_float, real, record };

  struct Expected {
    detail::HostType type;
    detail::HostType element;
    From from = From::bits;
    std::uint16_t offset = 0;  ///< among the packed values
  };

  Shortcut() = default;

  [[nodiscard]] static std::optional<From> source_of(const detail::ArgumentData& given,
                                                     const Type& wanted);

  const std::atomic<const Plan*>* settled_ = nullptr;
  const Plan* plan_ = nullptr;
  std::uint64_t context_ = 0;
  Modules* modules_ = nullptr;
  Modules::Entry entry_;
  Geometry geometry_;
  ShapeData shape_;
  std::size_t packed_bytes_ = 0;  ///< or 0, where the driver is to pack the values
  std::size_t count_ = 0;
  ArgumentGuard guard_;
  std::array<Expected, max_arguments> expected_;
};

}  // namespace hone

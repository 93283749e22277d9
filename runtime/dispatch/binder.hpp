#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/signature.hpp"

namespace hone {

/// Arguments as cuLaunchKernel takes them. Only a kernel with very many needs the heap.
class BoundArguments {
 public:
  explicit BoundArguments(std::size_t count) {
    if (count > inline_count) {
      more_values_.resize(count);
      more_pointers_.resize(count);
    }
  }
  BoundArguments(const BoundArguments&) = delete;
  BoundArguments& operator=(const BoundArguments&) = delete;

  [[nodiscard]] std::uint64_t* values() {
    return more_values_.empty() ? values_.data() : more_values_.data();
  }
  [[nodiscard]] void** pointers() {
    return more_pointers_.empty() ? pointers_.data() : more_pointers_.data();
  }

 private:
  static constexpr std::size_t inline_count = 64;

  std::array<std::uint64_t, inline_count> values_;
  std::array<void*, inline_count> pointers_;
  std::vector<std::uint64_t> more_values_;
  std::vector<void*> more_pointers_;
};

/// The error for a launch with too few or too many.
[[nodiscard]] std::string wrong_count(const std::string& signature, std::size_t given,
                                      std::size_t wanted);

/// Checks arguments against a signature, and converts numbers as a C++ call would.
class Binder {
 public:
  Binder(const std::string& kernel, const Signature& signature);

  /// Throws ArgumentError.
  void bind(std::span<const Argument> arguments, BoundArguments& bound) const;

 private:
  /// What a parameter takes.
  struct Rule {
    detail::HostType type;
    detail::HostType element;
    TypeId compared = unknown_type;  ///< the parameter's type, or what it points to
    bool takes_bits = false;         ///< whether unsigned integers may stand for the elements
    bool is_reference = false;
    /// The host types whose members have been found to agree.
    mutable std::array<std::atomic<detail::Marker>, 8> agreed{};
  };

  [[nodiscard]] static bool pointer_fits(const detail::HostType& given, const Rule& rule);
  [[nodiscard]] bool members_agree(const detail::HostType& given, const Rule& rule) const;
  [[nodiscard]] std::string advice(const detail::ArgumentData& argument, const Rule& rule) const;
  [[noreturn]] void refuse(std::size_t index, const detail::ArgumentData& argument) const;

  std::vector<Type> types_;
  std::vector<Rule> rules_;
  std::vector<Parameter> parameters_;
  std::string signature_text_;
};

}  // namespace hone

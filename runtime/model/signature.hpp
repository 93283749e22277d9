#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/argument.hpp"
#include "support/bytes.hpp"

namespace hone {

/// An index into Signature::types.
using TypeId = std::uint32_t;
/// The type that stands for void and for all that is not known.
inline constexpr TypeId unknown_type = 0;

[[nodiscard]] inline bool is_integer(TypeKind kind) {
  return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
}

struct Member {
  std::uint64_t offset = 0;
  TypeId type = unknown_type;
};

struct Type {
  TypeKind kind = TypeKind::unknown;
  std::string name = "void";
  std::uint64_t size = 0;
  TypeId target = unknown_type;  ///< what a pointer points to, or an array holds
  bool target_is_const = false;
  std::vector<Member> members;  ///< none for a union, whose bytes have no one meaning
};

struct Named {
  std::string name;
  TypeId type = unknown_type;
};

/// Numbers or pointers of one type that lie side by side within a value.
struct Run {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  TypeKind kind = TypeKind::unknown;
  std::uint64_t size = 0;
  TypeId target = unknown_type;

  friend bool operator==(const Run&, const Run&) = default;
};

[[nodiscard]] inline bool has_pointers(const std::vector<Run>& value) {
  return std::ranges::count(value, TypeKind::pointer, &Run::kind) != 0;
}

/// Why a source goes to nvcc, and what nvcc reads for it beside the Source.
struct Fallback {
  std::string reason;
  std::vector<std::pair<std::string, std::string>> headers;  ///< paths, and hashes of their texts
};

/// What a probe names or launches.
struct ProbeResult {
  std::string symbol;
  /// Of a launch of the recipe's own kernel: each value that is a constant.
  std::vector<std::optional<Bytes>> arguments;
};

/// The types of a kernel's parameters and of its program's globals.
struct Signature {
  std::vector<Type> types{Type{}};
  std::vector<Named> parameters;
  std::vector<Named> globals;
  std::optional<Fallback> fallback;
  std::string source;  ///< its hash, by which an export finds the signatures for a choice
  /// Where the name fits several kernels, the error that says so. There are then no types.
  std::string ambiguity;
  std::optional<ProbeResult> probe;  ///< in place of the types, for a recipe that has one

  /// Covers every byte of a value in order. Padding and unions are runs of unknown single bytes.
  [[nodiscard]] std::vector<Run> runs(TypeId type) const;
  [[nodiscard]] bool has_pointers(TypeId type) const { return hone::has_pointers(runs(type)); }

  [[nodiscard]] std::vector<Parameter> public_parameters() const;

  /// Such as "wave(float*, int)".
  [[nodiscard]] std::string text(const std::string& kernel) const;
};

}  // namespace hone

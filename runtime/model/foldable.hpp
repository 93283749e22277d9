#pragma once

#include <string>
#include <vector>

#include "model/signature.hpp"
#include "model/source.hpp"

// The numbers in a call that a variant can have as constants.
namespace hone {

[[nodiscard]] inline bool is_foldable(TypeKind kind, std::uint64_t size) {
  return kind >= TypeKind::boolean && kind <= TypeKind::bfloat16 && size <= sizeof(Fold::bits);
}

/// No member is folded that lies further into its argument.
inline constexpr std::uint64_t foldable_bytes = 512;

/// The members of struct arguments, with no bits. Each costs the search a compile and the guard a
/// comparison, so there are at most 16, integers before others.
[[nodiscard]] std::vector<Fold> foldable_members(const Signature& signature);

/// Such as "grid+8". A lambda's captures have no names, nor has anything in PTX.
[[nodiscard]] std::string member_name(const std::string& argument, std::uint32_t offset);

/// Names four bytes of an argument. That of an argument's first bytes is its position.
using Word = std::uint32_t;
[[nodiscard]] constexpr Word word_at(Position position, std::uint64_t offset) {
  return position | static_cast<Word>(offset / 4) << 16U;
}
/// Stands for the launch's grid.
inline constexpr Word grid_word = word_at(UINT16_MAX, 0);

/// Whether any of the number's bytes lies in one of the words.
[[nodiscard]] bool lies_in_any(const Fold& number, const std::vector<Word>& words);

}  // namespace hone

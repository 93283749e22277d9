#include "model/foldable.hpp"

#include "support/text.hpp"

namespace hone {

std::vector<Fold> foldable_members(const Signature& signature) {
  constexpr std::size_t most_members = 16;
  std::vector<Fold> members;
  for (const bool takes_integers : {true, false}) {
    for (Position i = 0; i < signature.parameters.size(); ++i) {
      const TypeId type = signature.parameters[i].type;
      const bool is_struct = signature.types[type].kind == TypeKind::record;
      for (const Run& run : is_struct ? signature.runs(type) : std::vector<Run>()) {
        if (!is_foldable(run.kind, run.size) ||
            (is_integer(run.kind) || run.kind == TypeKind::boolean) != takes_integers) {
          continue;
        }
        const std::uint64_t end = std::min(run.offset + run.count * run.size, foldable_bytes);
        for (std::uint64_t at = run.offset; at + run.size <= end && members.size() < most_members;
             at += run.size) {
          members.push_back({.position = i,
                             .size = static_cast<std::uint32_t>(run.size),
                             .offset = static_cast<std::uint32_t>(at)});
        }
      }
    }
  }
  std::ranges::sort(members, {},
                    [](const Fold& fold) { return std::pair(fold.position, fold.offset); });
  return members;
}

std::string member_name(const std::string& argument, std::uint32_t offset) {
  return cat(argument, '+', offset);
}

bool lies_in_any(const Fold& number, const std::vector<Word>& words) {
  for (std::uint64_t byte = 0; byte < number.size; ++byte) {
    if (std::ranges::count(words, word_at(number.position, number.offset + byte)) != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace hone

#include "dispatch/argument_history.hpp"

#include <bit>
#include <utility>

namespace hone {
namespace {

constexpr Fold whole_grid{.position = grid_word};

std::uint64_t digest_of(const Dim& extent) {
  const auto turned = [](std::int64_t size, int bits) {
    return std::rotl(static_cast<std::uint64_t>(size), bits);
  };
  return turned(extent.x, 0) ^ turned(extent.y, 32) ^ turned(extent.z, 48);
}

}  // namespace

ArgumentHistory::ArgumentHistory(const Signature& signature) {
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    if (const Type& type = signature.types[signature.parameters[i].type];
        is_foldable(type.kind, type.size)) {
      seen_.push_back({{i, static_cast<std::uint32_t>(type.size)}});
    }
  }
  for (const Fold& member : foldable_members(signature)) {
    seen_.push_back({member});
  }
  seen_.push_back({whole_grid});
}

ArgumentHistory::ArgumentHistory(const std::vector<std::uint64_t>& sizes) {
  for (Position i = 0; i < sizes.size(); ++i) {
    const auto end = static_cast<std::uint32_t>(std::min(sizes[i], foldable_bytes));
    for (std::uint32_t at = 0, size = 0; at < end; at += size) {
      size = std::bit_floor(std::min(end - at, 4U));
      seen_.push_back({{.position = i, .size = size, .offset = at}});
    }
  }
  seen_.push_back({whole_grid});
}

bool ArgumentHistory::note(const Request& request, bool counts) {
  counts = std::exchange(has_any_, true) && counts;
  bool is_first_change = false;
  for (Seen& seen : seen_) {
    const std::uint64_t bits =
        seen.last.size != 0 ? request.passed.bits(seen.last) : digest_of(request.shape.extent);
    if (std::exchange(seen.last.bits, bits) != bits && counts && seen.changes < 2) {
      is_first_change |= ++seen.changes == 1;
    }
  }
  return is_first_change;
}

void ArgumentHistory::forgive_single_changes() {
  for (Seen& seen : seen_) {
    seen.changes = seen.changes == 1 ? 0 : seen.changes;
  }
}

std::vector<Word> ArgumentHistory::changing() const {
  std::vector<Word> words;
  for (const Seen& seen : seen_) {
    if (seen.changes > 1) {
      words.push_back(word_at(seen.last.position, seen.last.offset));
    }
  }
  return words;
}

}  // namespace hone

#include "dispatch/guards.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <map>

#include "dispatch/modules.hpp"
#include "model/foldable.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::string value_text(const Fold& fold, TypeKind kind) {
  std::array<char, 32> text{};
  const auto shortest = [&](auto real) {
    return std::string(text.data(),
                       std::to_chars(text.data(), text.data() + text.size(), real).ptr);
  };
  if (kind == TypeKind::floating) {
    return fold.size == 4 ? shortest(std::bit_cast<float>(static_cast<std::uint32_t>(fold.bits)))
                          : shortest(std::bit_cast<double>(fold.bits));
  }
  if (kind == TypeKind::half || kind == TypeKind::bfloat16) {
    return cat("bits ", fold.bits);
  }
  const unsigned spare = 64 - 8 * fold.size;
  return kind == TypeKind::signed_integer
             ? cat(static_cast<std::int64_t>(fold.bits << spare) >> spare)
             : cat(fold.bits);
}

}  // namespace

std::optional<cuda::Range> Passed::reach(Position position) const {
  const std::uint64_t start = address(position);
  const auto bytes = extent(position);
  if (start == 0 || bytes == 0U) {
    return cuda::Range{start, start, true};
  }
  const cuda::Range range = cuda::range_around(start);
  if (bytes) {
    return cuda::Range{start, start + *bytes, range.is_sole};
  }
  return range.begin != range.end ? std::optional(range) : std::nullopt;
}

[[gnu::noinline]] bool Passed::is_end_of_any(const PointerPlace& place,
                                             std::span<const PointerPlace> others) const {
  const std::uint64_t end = address(place);
  if (end == 0 || extent(place.position)) {
    return false;
  }
  const cuda::Range before = cuda::range_around(end - 1);
  return before.end == end && std::ranges::any_of(others, [&](const PointerPlace& other) {
           return before.begin <= address(other) && address(other) < end;
         });
}

[[gnu::hot, gnu::flatten]] bool ArgumentGuard::do_not_alias(const Passed& passed) const {
  // No kernel with more parameters than this gets __restrict__.
  std::array<cuda::Range, 64> reaches;
  std::uint64_t known = 0;
  const auto is_known = [&](Position i) { return (known >> i & 1U) != 0; };
  const auto learn = [&](Position i) {
    if (const auto reach = is_known(i) ? std::nullopt : passed.reach(i)) {
      reaches[i] = *reach;
      known |= std::uint64_t{1} << i;
    }
    return is_known(i);
  };
  for (const NoAlias& pair : no_alias_.items()) {
    // The higher one first, since a pointer at the very end of an allocation may still be its own.
    const bool starts_with_second = is_known(pair.first) != is_known(pair.second)
                                        ? is_known(pair.second)
                                        : passed.address(pair.second) > passed.address(pair.first);
    const auto [one, other] = starts_with_second ? std::pair(pair.second, pair.first)
                                                 : std::pair(pair.first, pair.second);
    if (!learn(one)) {
      return false;
    }
    // Allocations do not overlap, so the driver need not be asked about a pointer outside this one.
    const cuda::Range& range = reaches[one];
    const std::uint64_t start = passed.address(other);
    const auto bytes = passed.extent(other);
    const bool is_outside = bytes
                                ? start + *bytes <= range.begin || start >= range.end
                                : !passed.extent(one) && (start < range.begin || start > range.end);
    if (range.is_sole && is_outside) {
      continue;
    }
    if (!learn(other) || (range.begin < reaches[other].end && reaches[other].begin < range.end) ||
        !cuda::are_distinct(range, reaches[other])) {
      return false;
    }
  }
  return ends_no_rival(passed) && (written_.empty() || reads_nothing_written(passed));
}

bool ArgumentGuard::ends_no_rival(const Passed& passed) const {
  const bool has_negative = std::ranges::any_of(signs_.items(), [&](const PointerPlace& sign) {
    return passed.bits(sign.position, 1, sign.offset) >= 0x80;
  });
  return (!has_negative && !has_backward_) ||
         std::ranges::none_of(rivalries_, [&](const Rivalry& one) {
           return (has_negative || one.is_backward) && passed.is_end_of_any(one.place, one.rivals);
         });
}

bool ArgumentGuard::reads_nothing_written(const Passed& passed) const {
  return std::ranges::all_of(written_, [&](const PointerPlace& written) {
    const std::uint64_t address = passed.address(written);
    const cuda::Range range = address != 0 ? cuda::range_around(address) : cuda::Range{0, 0, true};
    const auto may_overlap = [&](const PointerPlace& read) {
      const std::uint64_t other = passed.address(read);
      // One at the very end may be the next allocation's, or this one's own.
      return other >= range.begin &&
             (other < range.end ||
              (other == range.end && cuda::range_around(other).begin != other));
    };
    return address == 0 ||
           (range.is_sole && range.begin != range.end && std::ranges::none_of(read_, may_overlap));
  });
}

bool ArgumentGuard::constants_hold() const {
  return std::ranges::all_of(
      constants_, [](const auto* holds) { return holds->load(std::memory_order_relaxed); });
}

ArgumentGuard::ArgumentGuard(const Guard& guard, Modules& modules) {
  // This stops compiling when a guard has a new field.
  const auto& [values, no_alias, aligned, block, grid, members, pointers, constants] = guard;
  std::vector<BitTest> tests;
  for (const auto* folds : {&values, &members}) {
    for (const Fold& fold : *folds) {
      tests.push_back({fold.position, static_cast<std::uint16_t>(fold.size),
                       static_cast<std::uint16_t>(fold.offset), ~std::uint64_t{0}, fold.bits});
    }
  }
  for (const Position i : aligned) {
    tests.push_back({i, sizeof(std::uint64_t), 0, assumed_alignment - 1, 0});
  }
  for (const auto& [position, offset] : pointers.aligned) {
    tests.push_back({position, sizeof(std::uint64_t), static_cast<std::uint16_t>(offset),
                     assumed_alignment - 1, 0});
  }
  for (const Constant& constant : constants) {
    constants_.push_back(&modules.copy_of(constant.variable).watch(constant));
  }
  has_constants_ = !constants.empty();
  asks_driver_ = !no_alias.empty() || !pointers.read.empty();
  bit_tests_.assign(tests);
  no_alias_.assign(no_alias);
  read_ = pointers.read;
  written_ = pointers.written;
  signs_.assign(pointers.signs);
  has_backward_ = !pointers.backward.empty();
  if (!has_backward_ && pointers.signs.empty()) {
    return;
  }

  std::map<PointerPlace, std::vector<PointerPlace>> rivals;
  const auto keep_apart = [&](const PointerPlace& one, const PointerPlace& other) {
    rivals[one].push_back(other);
    rivals[other].push_back(one);
  };
  for (const NoAlias& pair : no_alias) {
    keep_apart({pair.first, 0}, {pair.second, 0});
  }
  for (const PointerPlace& read : read_) {
    for (const PointerPlace& written : written_) {
      keep_apart(read, written);
    }
  }
  for (auto& [place, others] : rivals) {
    rivalries_.push_back(
        {place, std::ranges::count(pointers.backward, place) != 0, std::move(others)});
  }
}

std::string to_string(const Guard& guard, const Signature& signature) {
  const auto& [values, no_alias, aligned, block, grid, members, pointers, constants] = guard;
  std::vector<std::string> terms;
  for (const Fold& fold : values) {
    const Named& parameter = signature.parameters.at(fold.position);
    terms.push_back(
        cat(parameter.name, '=', value_text(fold, signature.types.at(parameter.type).kind)));
  }
  for (const Fold& fold : members) {
    const Named& parameter = signature.parameters.at(fold.position);
    const std::vector<Run> runs = signature.runs(parameter.type);
    const Run& run = *std::prev(std::ranges::upper_bound(runs, fold.offset, {}, &Run::offset));
    terms.push_back(cat(member_name(parameter.name, fold.offset), '=', value_text(fold, run.kind)));
  }
  for (const Constant& constant : constants) {
    // PTX does not say which integers are signed, and most are.
    terms.push_back(
        cat(name_of(constant), '=',
            value_text({.size = constant.size, .bits = constant.bits}, TypeKind::signed_integer)));
  }
  if (!no_alias.empty() || !pointers.read.empty()) {
    terms.emplace_back("pointers apart");
  }
  if (!aligned.empty() || !pointers.aligned.empty()) {
    terms.emplace_back("pointers aligned");
  }
  if (block) {
    terms.push_back("blockDim=" + to_string(*block));
  }
  if (grid) {
    terms.push_back("gridDim=" + to_string(*grid));
  }
  return join(terms, ", ");
}

}  // namespace hone

#include <algorithm>
#include <bit>

#include "space/argument_axis.hpp"

namespace hone {
namespace {

bool is_written(const LaunchInfo& launch_info, Position i) {
  return (launch_info.baseline->traits.accesses.written >> i & 1U) != 0;
}

/// Whether the kernel may reach memory through anything but its pointer arguments, where no guard
/// could see an overlap.
bool is_indirect(const LaunchInfo& launch_info) {
  const Accesses& accesses = launch_info.baseline->traits.accesses;
  const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
  if (launch_info.has_pointers_in_globals || reaches_indirectly(launch_info.shape)) {
    return true;
  }
  if (!launch_info.pointers.empty()) {
    // -fold could take a pointer that is typed as a number, and so hide it from the pass.
    const auto is_typed = [&](const PointerUse& use) {
      return std::ranges::count(launch_info.pointers, use.place, &PointerFacts::place) != 0;
    };
    const std::vector<PointerUse>& uses = launch_info.baseline->traits.pointers;
    return uses.empty() || !std::ranges::all_of(uses, is_typed) ||
           std::ranges::any_of(launch_info.pointers, &PointerFacts::leads_to_pointers);
  }
  if (accesses.loads_addresses || std::ranges::any_of(arguments, &ArgumentFacts::holds_pointers)) {
    return true;
  }
  std::uint64_t pointers = 0;
  for (Position i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == TypeKind::pointer) {
      pointers |= std::uint64_t{1} << i;
    } else if (arguments[i].size >= 8 && (accesses.addresses >> i & 1U) != 0) {
      return true;
    }
  }
  return std::ranges::any_of(accesses.origins,
                             [&](std::uint64_t origin) { return (origin & pointers) == 0; });
}

/// The pointers that must not overlap this one: two that are only read may.
std::vector<Position> rivals_of(const LaunchInfo& launch_info, Position i) {
  std::vector<Position> rivals;
  for (Position other = 0; other < launch_info.arguments->size(); ++other) {
    if (other != i && launch_info.arguments->at(other).kind == TypeKind::pointer &&
        (is_written(launch_info, i) || is_written(launch_info, other))) {
      rivals.push_back(other);
    }
  }
  return rivals;
}

std::vector<PointerPlace> backward_pointers(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  std::vector<PointerPlace> places;
  if (!launch_info.pointers.empty()) {
    for (const PointerUse& use : traits.pointers) {
      if (use.is_backward) {
        places.push_back(use.place);
      }
    }
    return places;
  }
  for (Position i = 0; i < launch_info.arguments->size(); ++i) {
    if (launch_info.arguments->at(i).kind == TypeKind::pointer &&
        (traits.accesses.backward >> i & 1U) != 0) {
      places.push_back({i, 0});
    }
  }
  return places;
}

/// Those of the kernel's that are not part of a pointer.
std::vector<PointerPlace> signs_of_numbers(const LaunchInfo& launch_info) {
  std::vector<PointerPlace> signs = launch_info.baseline->traits.accesses.signs;
  std::erase_if(signs, [&](const PointerPlace& sign) {
    const PointerPlace word{sign.position, sign.offset / 8 * 8};
    return launch_info.arguments->at(sign.position).kind == TypeKind::pointer ||
           std::ranges::count(launch_info.pointers, word, &PointerFacts::place) != 0;
  });
  return signs;
}

bool may_be_set(const LaunchInfo& launch_info, const PointerPlace& sign) {
  const auto is_set = [](std::uint64_t bits, std::uint32_t byte) {
    return (bits >> 8 * byte & 0x80U) != 0;
  };
  const ArgumentFacts& argument = launch_info.arguments->at(sign.position);
  for (const MemberFacts& member : argument.members) {
    if (const std::uint32_t byte = sign.offset - member.value.offset; byte < member.value.size) {
      return is_set(member.value.bits, byte);
    }
  }
  const bool has_bits = std::has_single_bit(argument.size) && argument.size <= sizeof argument.bits;
  return !has_bits || is_set(argument.bits, sign.offset);
}

/// Whether the kernel may count down from either pointer into the other's allocation.
bool may_meet(const LaunchInfo& launch_info, const PointerPlace& one, const PointerPlace& other) {
  return std::ranges::any_of(launch_info.ends, [&](const auto& end) {
    return (end == std::pair(one, other) || end == std::pair(other, one)) &&
           (std::ranges::count(backward_pointers(launch_info), end.first) != 0 ||
            std::ranges::any_of(signs_of_numbers(launch_info), [&](const PointerPlace& sign) {
              return may_be_set(launch_info, sign);
            }));
  });
}

void guard_ends(const LaunchInfo& launch_info, PointerGuard& guard) {
  guard.backward = backward_pointers(launch_info);
  guard.signs = signs_of_numbers(launch_info);
}

/// For a call with pointers in its structs. The wrapper cannot name those, and all that PTX can say
/// of a pointer is that nothing writes to its memory.
Offer offer_read_only(const LaunchInfo& launch_info) {
  const std::vector<PointerUse>& uses = launch_info.baseline->traits.pointers;
  return offer_parts_of_arguments(launch_info, [&](Position i) {
    return pointers_in(launch_info, i, [&](const PointerFacts& read) {
      const auto leaves_it_alone = [&](const PointerUse& use) {
        const auto other = std::ranges::find(launch_info.pointers, use.place, &PointerFacts::place);
        return !use.is_written || (other->allocation && other->allocation != read.allocation &&
                                   !may_meet(launch_info, read.place, use.place));
      };
      return std::ranges::count(uses, read.place, &PointerUse::place) != 0 &&
             std::ranges::all_of(uses, leaves_it_alone);
    });
  });
}

void apply_read_only(const std::string& value, const LaunchInfo& launch_info, Variant& variant) {
  PointerGuard& guard = variant.guard.pointers;
  guard.read = places_of(value, launch_info);
  if (guard.read.empty()) {
    return;
  }
  for (const PointerUse& use : launch_info.baseline->traits.pointers) {
    if (use.is_written) {
      guard.written.push_back(use.place);
    }
  }
  guard_ends(launch_info, guard);
  variant.recipe.passes.push_back(qualifying("read-only", guard.read));
}

Offer offer_restrict(const LaunchInfo& launch_info) {
  if (is_indirect(launch_info)) {
    return {{}, "no pointer is marked __restrict__, since the kernel may reach memory indirectly"};
  }
  // A restricted load may be hoisted, or served from a cache that no fence refreshes.
  if (launch_info.baseline->traits.accesses.communicates) {
    return {{},
            "no pointer is marked __restrict__, since the kernel may wait for data from outside "
            "its block"};
  }
  if (!launch_info.pointers.empty()) {
    return offer_read_only(launch_info);
  }
  const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
  return offer_arguments(launch_info, [&](Position i) {
    // Across a barrier, other threads write what a restricted pointer is taken to have to itself.
    if (arguments[i].kind != TypeKind::pointer || !arguments[i].reach ||
        (launch_info.baseline->traits.accesses.synchronizes && is_written(launch_info, i))) {
      return false;
    }
    const auto rivals = rivals_of(launch_info, i);
    return !rivals.empty() && std::ranges::all_of(rivals, [&](Position other) {
      const auto& theirs = arguments[other].reach;
      return theirs && !may_meet(launch_info, {i, 0}, {other, 0}) &&
             (theirs->second <= arguments[i].reach->first ||
              arguments[i].reach->second <= theirs->first);
    });
  });
}

void apply_restrict(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                    Variant& variant) {
  if (!launch_info.pointers.empty()) {
    apply_read_only(value, launch_info, variant);
    return;
  }
  const auto positions = positions_of(value, launch_info);
  if (positions.empty()) {
    return;
  }
  guard_ends(launch_info, variant.guard.pointers);
  for (const Position i : positions) {
    wrapper_of(variant, launch_info).restricted.push_back(i);
    for (const Position other : rivals_of(launch_info, i)) {
      const NoAlias pair{std::min(i, other), std::max(i, other)};
      if (std::ranges::count(variant.guard.no_alias, pair) == 0) {
        variant.guard.no_alias.push_back(pair);
      }
    }
  }
}

// The guard rests on what the baseline writes.
std::string pointer_difference(const Traits& baseline, const Traits& other) {
  const bool is_alike = other.accesses.written == baseline.accesses.written &&
                        (other.accesses.backward & ~baseline.accesses.backward) == 0 &&
                        std::ranges::includes(baseline.accesses.signs, other.accesses.signs) &&
                        other.pointers == baseline.pointers &&
                        other.accesses.synchronizes == baseline.accesses.synchronizes;
  return is_alike ? "" : "the kernel uses its pointers differently";
}

}  // namespace

extern constinit const Axis restrict_axis = argument_axis({.name = "restrict",
                                                           .offer = offer_restrict,
                                                           .apply = apply_restrict,
                                                           .difference = pointer_difference});

}  // namespace hone

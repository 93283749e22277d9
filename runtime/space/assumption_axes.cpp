#include <algorithm>

#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Arguments = std::vector<ArgumentFacts>;

std::optional<std::string> parse_names(std::string_view text) {
  const bool is_list = std::ranges::all_of(split(text, ','), [](std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, is_word_character);
  });
  return is_list ? std::optional<std::string>(text) : std::nullopt;
}

/// One value, with every argument that `qualifies`. The judge takes out those that do not pay.
Offer offer_all(const LaunchInfo& launch_info, auto qualifies) {
  const Arguments& arguments = launch_info.arguments.value();
  if (const std::string& unknown = launch_info.baseline->traits.unknown; !unknown.empty()) {
    return {{}, cat("nothing is assumed of the call, since hone does not know ", unknown)};
  }
  // Each of these lets the compiler share or hoist products, and so fuse other operations.
  if (launch_info.precision == exact && launch_info.baseline->traits.may_fuse) {
    return {{}, "nothing is assumed of the call, since that could change exact results"};
  }
  std::vector<std::string> names;
  for (Position i = 0; i < arguments.size(); ++i) {
    // The elements of a parameter pack all have one name.
    if (!arguments[i].name.empty() &&
        std::ranges::count(arguments, arguments[i].name, &ArgumentFacts::name) == 1 &&
        qualifies(i)) {
      names.push_back(arguments[i].name);
    }
  }
  return names.empty() ? Offer{} : Offer{{join(names, ",")}};
}

std::vector<Position> positions_of(const std::string& value, const LaunchInfo& launch_info) {
  std::vector<Position> positions;
  for (const std::string_view name :
       value == "none" ? std::vector<std::string_view>{} : split(value, ',')) {
    const Arguments& arguments = launch_info.arguments.value();
    positions.push_back(static_cast<Position>(
        std::ranges::find(arguments, name, &ArgumentFacts::name) - arguments.begin()));
  }
  return positions;
}

Offer offer_folds(const LaunchInfo& launch_info) {
  // An approximate division by a constant is a product, and 41 * (1 / 41) is below 1.
  if (launch_info.baseline->traits.rough_quotient_becomes_integer) {
    return {{}, "no argument is folded, since an approximate quotient is rounded to an integer"};
  }
  return offer_all(launch_info, [&](Position i) {
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    return argument.kind >= TypeKind::boolean && argument.kind <= TypeKind::bfloat16 &&
           !argument.keeps_changing;
  });
}

void apply_folds(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  for (const Position i : positions_of(value, launch_info)) {
    const Fold fold{i, launch_info.arguments->at(i).size, launch_info.arguments->at(i).bits};
    wrapper_of(variant, launch_info).folds.push_back(fold);
    variant.guard.values.push_back(fold);
  }
}

bool is_written(const LaunchInfo& launch_info, Position i) {
  return (launch_info.baseline->traits.accesses.written >> i & 1U) != 0;
}

/// Whether the kernel may reach memory through anything but its pointer arguments, where no guard
/// could see an overlap.
bool is_indirect(const LaunchInfo& launch_info) {
  const Accesses& accesses = launch_info.baseline->traits.accesses;
  const Arguments& arguments = launch_info.arguments.value();
  if (accesses.loads_addresses || launch_info.has_pointers_in_globals ||
      reaches_indirectly(launch_info.shape) ||
      std::ranges::any_of(arguments, &ArgumentFacts::holds_pointers)) {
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
  const Arguments& arguments = launch_info.arguments.value();
  return offer_all(launch_info, [&](Position i) {
    // Across a barrier, other threads write what a restricted pointer is taken to have to itself.
    if (arguments[i].kind != TypeKind::pointer || !arguments[i].reach ||
        (launch_info.baseline->traits.accesses.synchronizes && is_written(launch_info, i))) {
      return false;
    }
    const auto rivals = rivals_of(launch_info, i);
    return !rivals.empty() && std::ranges::all_of(rivals, [&](Position other) {
      const auto& theirs = arguments[other].reach;
      return theirs && (theirs->second <= arguments[i].reach->first ||
                        arguments[i].reach->second <= theirs->first);
    });
  });
}

void apply_restrict(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                    Variant& variant) {
  for (const Position i : positions_of(value, launch_info)) {
    wrapper_of(variant, launch_info).restricted.push_back(i);
    for (const Position other : rivals_of(launch_info, i)) {
      const NoAlias pair{std::min(i, other), std::max(i, other)};
      if (std::ranges::count(variant.guard.no_alias, pair) == 0) {
        variant.guard.no_alias.push_back(pair);
      }
    }
  }
}

Offer offer_alignment(const LaunchInfo& launch_info) {
  return offer_all(launch_info, [&](Position i) {
    const ArgumentFacts& argument = launch_info.arguments->at(i);
    return argument.kind == TypeKind::pointer && argument.bits % assumed_alignment == 0;
  });
}

void apply_alignment(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                     Variant& variant) {
  for (const Position i : positions_of(value, launch_info)) {
    wrapper_of(variant, launch_info).aligned.push_back(i);
    variant.guard.aligned.push_back(i);
  }
}

constexpr Axis assumption_axis(std::string_view name, decltype(Axis::offer) offer,
                               decltype(Axis::apply) apply) {
  return {.name = name,
          .plain = "none",
          .takes = "parameters' names with commas between, all, none",
          .bare = "all",
          .effect = Effect::assumption,
          .wraps = true,

          .parse = parse_names,
          .offer = offer,
          .apply = apply};
}

}  // namespace

constinit const Axis fold_axis = assumption_axis("fold", offer_folds, apply_folds);
constinit const Axis restrict_axis = assumption_axis("restrict", offer_restrict, apply_restrict);
constinit const Axis align_axis = assumption_axis("align", offer_alignment, apply_alignment);

}  // namespace hone

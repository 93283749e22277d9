#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hone/report.hpp"
#include "model/build.hpp"
#include "model/foldable.hpp"
#include "model/geometry.hpp"
#include "model/guard.hpp"
#include "model/measurement.hpp"

namespace hone {

/// A variant, with all that it takes to launch it.
struct CompiledVariant {
  Build build;
  LaunchRule launch;
  std::vector<std::pair<std::string, std::string>> parameters;
  Guard guard;
  /// What it was built from. Older records have none: see space/stored_recipe.hpp.
  std::optional<Recipe> recipe{};
};

[[nodiscard]] inline CompiledVariant compiled_variant_of(const Candidate& candidate) {
  CompiledVariant variant{*candidate.build, candidate.launch, candidate.parameters,
                          candidate.guard};
  variant.build.slow.reset();
  return variant;
}

struct Specialisation {
  CompiledVariant variant;
  Report report;
  std::string packed_trials;
};

/// The parts of a choice's key in words, by name.
using KeyParts = std::vector<std::pair<std::string, std::string>>;

/// All that the launches of one size class need, with no compiler.
struct Choice {
  Report report;  ///< of the tuning that found the general winner
  CompiledVariant general;
  /// Oldest first. A launch takes the first whose guard holds, and else the general winner.
  std::vector<Specialisation> specialisations;
  /// Where a later launch may not fit the general winner.
  std::optional<CompiledVariant> baseline;
  /// The budget that ended the search early, or 0 if it ran its course.
  std::int64_t cut_by_budget_ms = 0;
  std::int64_t created = 0;  ///< seconds since 1970
  /// Arguments that kept changing, if a search found nothing worth assuming of the others.
  std::optional<std::vector<Word>> gains_nothing_without;
  /// A launch needs no trials, and to decode them would be most of its cost. So a stored report's
  /// stay encoded, here and in each specialisation.
  std::string packed_trials;
  KeyParts key_parts;
  /// Of the rules that it was made under.
  int generation = 0;
  /// An Origin of cache/origin.hpp, which no launch needs. Older records have none.
  std::string packed_origin{};
};

/// What ran where a tuning could not be done. It spares later runs the same attempt, and a machine
/// with no compiler has nothing else to launch.
struct Untuned {
  Choice choice;
  /// The settings and the kinds of memory under which it failed. Under others it is tried again.
  std::string conditions;
  bool is_inherent = true;  ///< as Declined::inherently
};

inline constexpr int choice_generation = 1;

/// Takes out of a choice of an earlier generation what today's rules forbid. True if there was any.
bool drop_unsafe(Choice& choice);

/// The first format of a cache file or an export whose readers would launch it rightly. Those of
/// format 1 skip the fields that they do not know, and so would skip a part of a guard.
[[nodiscard]] int format_for(const Choice& choice);

void pack_trials(Choice& choice);
void unpack_trials(Choice& choice);
/// The report as it was before that.
[[nodiscard]] Report with_trials(Report report, const std::string& packed_trials);

}  // namespace hone

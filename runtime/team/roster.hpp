#pragma once

#include <vector>

#include "space/axis.hpp"
#include "team/messages.hpp"

// What follows from the ranks' arrivals.
namespace hone::team {

/// In each, the largest launch comes first.
[[nodiscard]] std::vector<std::vector<Arrival>> groups_of(std::vector<Arrival> arrivals);

/// Why a rank is not in the first group of its GPU model; empty if it is.
[[nodiscard]] std::string why_tunes_alone(const Arrival& rank,
                                          const std::vector<std::vector<Arrival>>& groups);

/// Whether a member has a choice that will do for all: one for the largest launch's size class.
[[nodiscard]] bool brings_choice(const Arrival& member, const std::vector<Arrival>& members);

/// The ranks to ask in turn. None if the members have agreed already, or launch nothing.
[[nodiscard]] std::vector<int> leaders_of(const std::vector<Arrival>& members);

/// How many compiles each member is to run at once, so that those on the same cores share them.
[[nodiscard]] std::vector<int> share_jobs(const std::vector<Arrival>& members);

[[nodiscard]] std::vector<Passing> passings_of(const std::vector<ArgumentFacts>& arguments);
/// Leaves in the LaunchInfo only what can be assumed of every member's launch.
void keep_common(LaunchInfo& launch_info, const std::vector<Arrival>& members);

/// Takes out the variants before that route, as a launch tries them.
void drop_routes(Choice& choice, std::size_t route);

}  // namespace hone::team

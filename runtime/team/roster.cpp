#include "team/roster.hpp"

#include <map>
#include <utility>

#include "cache/keys.hpp"
#include "support/text.hpp"

namespace hone::team {
namespace {

bool may_overlap(const Passing& one, const Passing& other) {
  return !one.has_reach || !other.has_reach || (one.begin < other.end && other.begin < one.end);
}

}  // namespace

std::vector<std::vector<Arrival>> groups_of(std::vector<Arrival> arrivals) {
  std::ranges::sort(arrivals, {},
                    [](const Arrival& each) { return std::pair(-each.threads, each.rank); });
  std::vector<std::vector<Arrival>> groups;
  std::map<std::string, std::size_t> places;
  for (Arrival& arrival : arrivals) {
    if (!arrival.group.empty()) {
      const std::size_t place = places.emplace(arrival.group, groups.size()).first->second;
      groups.resize(places.size());
      groups[place].push_back(std::move(arrival));
    }
  }
  return groups;
}

std::string why_tunes_alone(const Arrival& rank, const std::vector<std::vector<Arrival>>& groups) {
  const Arrival& first = std::ranges::find(groups, rank.model, [](const auto& members) {
                           return members.front().model;
                         })->front();
  return first.group == rank.group
             ? ""
             : cat("this rank may get another winner than rank ", first.rank,
                   ", from which it differs in ",
                   join(differences(rank.group_parts, first.group_parts), " and in "));
}

bool brings_choice(const Arrival& member, const std::vector<Arrival>& members) {
  return member.has_choice && member.key == members.front().key;
}

std::vector<int> leaders_of(const std::vector<Arrival>& members) {
  const std::string& agreement = members.front().agreement;
  if (!agreement.empty() && std::ranges::all_of(members, [&](const Arrival& member) {
        return member.agreement == agreement || member.threads == 0;
      })) {
    return {};
  }
  std::vector<int> ranks;
  for (const int fitness : {2, 1, 0}) {
    for (const Arrival& member : members) {
      if (member.threads != 0 &&
          fitness == (brings_choice(member, members) ? 2 : std::min(member.jobs, 1))) {
        ranks.push_back(member.rank);
      }
    }
  }
  return ranks;
}

std::vector<int> share_jobs(const std::vector<Arrival>& members) {
  std::map<std::string, std::vector<std::size_t>> sharers;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].jobs != 0) {
      sharers[members[i].cores].push_back(i);
    }
  }
  std::vector<int> shares(members.size());
  for (const auto& [cores, places] : sharers) {
    const auto jobs = [&](std::size_t place) { return members[place].jobs; };
    for (int job = jobs(std::ranges::min(places, {}, jobs)); job > 0; --job) {
      ++shares[places[(job - 1) % places.size()]];
    }
  }
  return shares;
}

std::vector<Passing> passings_of(const std::vector<ArgumentFacts>& arguments) {
  std::vector<Passing> passings;
  passings.reserve(arguments.size());
  for (const ArgumentFacts& argument : arguments) {
    const auto [begin, end] = argument.reach.value_or(std::pair(0, 0));
    passings.push_back({argument.bits, argument.reach.has_value(), begin, end});
  }
  return passings;
}

void keep_common(LaunchInfo& launch_info, const std::vector<Arrival>& members) {
  launch_info.pointers.clear();
  std::vector<ArgumentFacts>& facts = launch_info.arguments.value();
  const std::vector<Passing> own = passings_of(facts);
  // The ranks do not tell one another these.
  launch_info.grid_keeps_changing = true;
  launch_info.variables.clear();
  for (ArgumentFacts& argument : facts) {
    argument.members.clear();
  }
  for (const Arrival& member : members) {
    const std::vector<Passing>& theirs = member.arguments;
    // No guard can see either.
    launch_info.has_pointers_in_globals |= member.reaches_indirectly;
    for (std::size_t i = 0; i < std::min(facts.size(), theirs.size()); ++i) {
      if (facts[i].kind != TypeKind::pointer) {
        facts[i].keeps_changing |= theirs[i].bits != own[i].bits;
        continue;
      }
      facts[i].bits |= theirs[i].bits % assumed_alignment;
      for (std::size_t j = 0; j < std::min(facts.size(), theirs.size()); ++j) {
        if (j != i && facts[j].kind == TypeKind::pointer && may_overlap(theirs[i], theirs[j]) &&
            !may_overlap(own[i], own[j])) {
          facts[i].reach.reset();
        }
      }
    }
  }
}

void drop_routes(Choice& choice, std::size_t route) {
  auto& specials = choice.specialisations;
  if (route > specials.size()) {
    choice.general = std::exchange(choice.baseline, std::nullopt).value();
    choice.report.general = choice.report.baseline;
    choice.report.reason = "not every rank can launch the fastest variant";
  }
  specials.erase(specials.begin(),
                 specials.begin() + static_cast<std::ptrdiff_t>(std::min(route, specials.size())));
  choice.report.winner = choice.report.general;
  choice.report.guard.clear();
}

}  // namespace hone::team

#include "team/team_builder.hpp"

#include "team/roster.hpp"

namespace hone::team {
namespace {

/// Each rank once, then each with a second job, and so on, so that few compiles spread widely.
std::deque<int> cores_of(const std::vector<Arrival>& members) {
  const std::vector<int> shares = share_jobs(members);
  std::deque<int> cores;
  for (int round = 0; round < std::ranges::max(shares); ++round) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (round < shares[i]) {
        cores.push_back(members[i].rank);
      }
    }
  }
  return cores;
}

}  // namespace

TeamBuilder::TeamBuilder(Link& link, const std::vector<Arrival>& members, const Clock& clock,
                         Listen listen)
    : link_(link),
      clock_(clock),
      listen_(std::move(listen)),
      idle_(cores_of(members)),
      capacity_(idle_.size()) {}

void TeamBuilder::submit(std::size_t ticket, const Recipe& recipe) {
  waiting_.push_back({ticket, recipe});
  hand_out();
}

void TeamBuilder::hand_out() {
  for (; !waiting_.empty() && !idle_.empty(); waiting_.pop_front(), idle_.pop_front()) {
    link_.send(idle_.front(), std::move(waiting_.front()));
  }
}

void TeamBuilder::take(int from, Compiled compiled) {
  ended_.push_back(
      {compiled.ticket,
       compiled.build ? std::make_shared<const Build>(std::move(*compiled.build)) : nullptr,
       std::move(compiled.failure)});
  idle_.push_front(from);  // its worker is running
  hand_out();
}

std::optional<Built> TeamBuilder::next(double wait_seconds) {
  const double until = clock_.seconds() + wait_seconds;
  while (listen_(ended_.empty() ? std::max(until - clock_.seconds(), 0.0) : 0)) {
  }
  if (ended_.empty()) {
    return std::nullopt;
  }
  Built built = std::move(ended_.front());
  ended_.pop_front();
  return built;
}

}  // namespace hone::team

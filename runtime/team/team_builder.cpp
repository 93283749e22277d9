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
      cores_(cores_of(members)),
      idle_(cores_),
      proven_{link.rank()} {
  for (const Arrival& member : members) {
    if (member.jobs != 0) {
      able_[member.rank] = member.cores;
    }
  }
}

void TeamBuilder::submit(std::size_t ticket, const Recipe& recipe) {
  waiting_.push_back({{ticket, recipe}});
  hand_out();
}

bool TeamBuilder::has_proven_rank() const {
  return std::ranges::find_first_of(cores_, proven_) != cores_.end();
}

void TeamBuilder::drop(int rank) {
  const auto dropped = able_.extract(rank);
  const auto count = std::erase(cores_, rank);
  std::erase(idle_, rank);
  const auto heir = std::ranges::find_if(
      able_, [&](const auto& other) { return dropped && other.second == dropped.mapped(); });
  if (heir != able_.end()) {
    cores_.insert(cores_.end(), count, heir->first);
    idle_.insert(idle_.end(), count, heir->first);
  }
}

void TeamBuilder::hand_out() {
  for (auto task = waiting_.begin(); task != waiting_.end() && !idle_.empty();) {
    const auto core = task->failed_on >= 0 && has_proven_rank()
                          ? std::ranges::find_first_of(idle_, proven_)
                          : idle_.begin();
    if (core == idle_.end()) {
      ++task;
      continue;
    }
    link_.send(*core, task->order);
    idle_.erase(core);
    const std::size_t ticket = task->order.ticket;
    running_[ticket] = std::move(*task);
    task = waiting_.erase(task);
  }
}

void TeamBuilder::take(int from, Compiled compiled) {
  Task task = std::move(running_.extract(compiled.ticket).mapped());
  if (std::ranges::count(cores_, from) != 0) {
    idle_.push_front(from);  // its worker is running
  }
  if (compiled.build) {
    proven_.insert(from);
    if (!proven_.contains(task.failed_on)) {
      drop(task.failed_on);
    }
    ended_.push_back({compiled.ticket, std::make_shared<const Build>(std::move(*compiled.build))});
  } else if (compiled.is_unavailable) {
    drop(from);
    waiting_.push_front(std::move(task));
  } else if (!proven_.contains(from) && has_proven_rank()) {
    waiting_.push_front({std::move(task.order), from});
  } else {
    ended_.push_back({compiled.ticket, nullptr, compiled.failure});
  }
  if (cores_.empty()) {
    throw Declined("no rank can compile: " + compiled.failure);
  }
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

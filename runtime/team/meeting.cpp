#include "team/meeting.hpp"

#include <thread>

#include "support/deadline.hpp"
#include "team/roster.hpp"

namespace hone::team {
namespace {

using protocol::Failure;

/// Ranks that wait must leave their cores to the compilers, and yet answer soon in a race.
void rest(Seconds idle) {
  std::this_thread::sleep_for(std::clamp<Seconds>(idle / 8, Seconds(20e-6), Seconds(2e-3)));
}

}  // namespace

void Meeting::post(int to, Message message) {
  if (to == rank()) {
    own_.push_back(std::move(message));
  } else {
    team_.send(to, to_bytes(message));
  }
}

// Others come first, so that they have their next work before this rank is taken up by its own.
std::optional<std::pair<int, Message>> Meeting::poll() {
  if (const auto message = team_.receive()) {
    return std::pair(message->from, from_bytes(message->bytes));
  }
  if (own_.empty()) {
    return std::nullopt;
  }
  std::pair mine(rank(), std::move(own_.front()));
  own_.pop_front();
  return mine;
}

std::optional<Letter> Meeting::receive(double wait_seconds) {
  const Deadline deadline = deadline_in(Seconds(wait_seconds));
  for (Deadline idle_since = deadline_in({});;) {
    if (duties_.tend) {
      duties_.tend();
    }
    auto next = poll();
    if (!next) {
      if (time_left(deadline) <= Seconds(0)) {
        return std::nullopt;
      }
      rest(-time_left(idle_since));
      continue;
    }
    auto& [from, message] = *next;
    if (auto* const reply = std::get_if<Answer>(&message)) {
      return Letter{from, std::move(*reply)};
    }
    if (auto reply = duties_.obey(from, std::get<Order>(std::move(message)))) {
      answer(from, std::move(*reply));
    }
    idle_since = deadline_in({});
  }
}

template <class Wanted>
Wanted Meeting::await() {
  for (;;) {
    if (auto letter = receive(3600)) {
      return std::get<Wanted>(std::move(letter->answer));
    }
  }
}

Release Meeting::attend(Arrival arrival) {
  arrival.rank = rank();
  answer(0, std::move(arrival));
  if (rank() == 0) {
    chair();
  }
  // Rank 0 must not look at the team again, where the next meeting's arrivals may be waiting.
  return rank() == 0 ? std::get<Release>(std::get<Answer>(own_.back())) : await<Release>();
}

void Meeting::chair() {
  std::vector<Arrival> arrivals(team_.size());
  std::ranges::generate(arrivals, [this] { return await<Arrival>(); });
  std::vector<Release> releases(arrivals.size());
  const auto groups = groups_of(std::move(arrivals));
  for (const std::vector<Arrival>& members : groups) {
    const Release release{hear(members), why_tunes_alone(members.front(), groups)};
    for (const Arrival& member : members) {
      releases.at(member.rank) = release;
    }
  }
  for (int to = 0; to < team_.size(); ++to) {
    answer(to, std::move(releases[to]));
  }
}

std::optional<Failure> Meeting::hear(const std::vector<Arrival>& members) {
  std::optional<Failure> first;
  for (const int leader : leaders_of(members)) {
    send(leader, Lead{members});
    auto failure = await<Led>().failure;
    // Another leader would meet these two as well.
    if (!failure || failure->type == Failure::Type::compile ||
        failure->type == Failure::Type::miss) {
      return failure;
    }
    first = first ? first : failure;
  }
  return first;
}

}  // namespace hone::team

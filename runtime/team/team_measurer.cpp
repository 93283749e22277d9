#include "team/team_measurer.hpp"

#include <utility>

#include "support/text.hpp"

namespace hone::team {
namespace {

/// More GPUs make a race's times no steadier, and each round waits for the slowest.
constexpr std::size_t most_racers = 8;

}  // namespace

TeamMeasurer::TeamMeasurer(Link& link, const std::vector<Arrival>& members, Listen listen)
    : link_(link), listen_(std::move(listen)) {
  for (const Arrival& member : members) {
    if (member.threads != 0) {
      lanes_[gpus_[member.rank] = member.gpu].hands.push_back({member.rank, member.threads});
    }
  }
}

void TeamMeasurer::ask_lanes(const Order& order, const std::function<bool(const Lane&)>& which) {
  for (const auto& [gpu, lane] : lanes_) {
    if (which(lane)) {
      link_.send(lane.hands.front().rank, order);
      ++unanswered_;
    }
  }
  while (unanswered_ != 0) {
    listen_(1);
  }
}

void TeamMeasurer::claim(Seconds longest) {
  const Deadline deadline = deadline_in(longest);
  const auto is_refused = [](const auto& entry) { return !entry.second.has_turn; };
  for (;;) {
    ask_lanes(Claim{}, std::not_fn(&Lane::has_turn));
    const auto refused = std::ranges::find_if(lanes_, is_refused);
    if (refused == lanes_.end() || time_left(deadline) <= Seconds(0)) {
      break;
    }
    // Two teams that each kept some GPUs while they waited for the others would block each other.
    ask_lanes(Yield{}, &Lane::has_turn);
    ask_lanes(Claim{time_left(deadline).count()},
              [&](const Lane& lane) { return &lane == &refused->second; });
  }
  std::erase_if(lanes_, is_refused);
  if (lanes_.empty()) {
    throw Declined("another process is still tuning on this GPU");
  }
}

Reference TeamMeasurer::prepare(const Candidate& baseline) {
  baseline_ = compiled_variant_of(baseline);
  ask_lanes(Open{baseline_}, [](const Lane& /*lane*/) { return true; });
  survey();
  if (most_threads_ == 0 && reference_.inconclusive.empty()) {
    throw is_inherent_ ? Declined::inherently(declined_)
    : is_lasting_      ? Declined::lastingly(declined_)
                       : Declined(declined_);
  }
  if (most_threads_ != 0) {
    std::vector<double> times;
    for (const auto& [gpu, lane] : lanes_) {
      if (const Hand* timer = timer_of(lane)) {
        times.push_back(timer->baseline_us);
      }
    }
    nominal_us_ = median(times);
    reference_.inconclusive.clear();
    reference_.times_us = {nominal_us_};
    checked_everywhere_.insert(identity(baseline));
  }
  return reference_;
}

void TeamMeasurer::survey() {
  most_threads_ = 0;
  for (const auto& [gpu, lane] : lanes_) {
    for (const Hand& hand : lane.hands) {
      most_threads_ = std::max(most_threads_, hand.baseline_us != 0 ? hand.threads : 0);
    }
  }
}

void TeamMeasurer::take(int from, Answer answer) {
  const auto lane = lanes_.find(gpus_.at(from));
  Hand& hand = *std::ranges::find(lane->second.hands, from, &Hand::rank);
  if (const auto* const claimed = std::get_if<Claimed>(&answer)) {
    --unanswered_;
    lane->second.has_turn = claimed->has_turn;
  } else if (const auto* const opened = std::get_if<Opened>(&answer)) {
    take_opened(lane->second, hand, *opened);
  } else {
    take_tried(lane->second, hand, std::get<Tried>(std::move(answer)));
  }
}

void TeamMeasurer::take_opened(Lane& lane, Hand& hand, const Opened& opened) {
  const Reference& reference = opened.reference;
  if (!opened.declined.empty()) {
    declined_ = opened.declined;
    is_lasting_ = is_lasting_ && opened.is_lasting;
    is_inherent_ = is_inherent_ && opened.is_inherent;
  } else if (!reference.inconclusive.empty()) {
    reference_.inconclusive = reference.inconclusive;
  } else {
    // A winner is checked on every rank, so one that can show a difference is enough.
    const bool is_first = most_threads_ == 0;
    const auto keep_if_common = [&](std::string& all, const std::string& own) {
      all = is_first || !all.empty() ? own : "";
    };
    keep_if_common(reference_.uniform, reference.uniform);
    keep_if_common(reference_.hides_fusion, reference.hides_fusion);
    hand.baseline_us = median(reference.times_us);
    most_threads_ = std::max(most_threads_, hand.threads);
    reference_.unstable = reference.unstable.empty() ? reference_.unstable : reference.unstable;
  }
  if (++lane.opened < lane.hands.size()) {
    link_.send(lane.hands[lane.opened].rank, Open{baseline_});
  } else {
    --unanswered_;
  }
}

void TeamMeasurer::take_tried(Lane& lane, Hand& hand, Tried tried) {
  const SharedJob job = std::exchange(lane.running, nullptr);
  if (tried.declined.empty()) {
    for (double& time : tried.measurement.times_us) {
      time *= nominal_us_ / hand.baseline_us;
    }
    if (tried.measurement.status != Status::ok) {
      tried.measurement.note += cat(" (on rank ", hand.rank, ')');
    }
    job->result = std::move(tried.measurement);
    job->has_ended = true;
  } else {
    hand.baseline_us = 0;
    declined_ = std::move(tried.declined);
    survey();
    job->has_ended = job->rank >= 0;
    if (!job->has_ended) {
      queue_.push_front(job);
    }
  }
  hand_out();
}

const TeamMeasurer::Hand* TeamMeasurer::timer_of(const Lane& lane) const {
  const auto found = std::ranges::find_if(lane.hands, [&](const Hand& hand) {
    return hand.baseline_us != 0 && 2 * hand.threads >= most_threads_;
  });
  return found != lane.hands.end() ? &*found : nullptr;
}

const TeamMeasurer::Hand* TeamMeasurer::runner_of(const Lane& lane, const Job& job) const {
  if (job.rank >= 0) {
    const auto found = std::ranges::find(lane.hands, job.rank, &Hand::rank);
    return found != lane.hands.end() ? &*found : nullptr;
  }
  return timer_of(lane);
}

std::vector<TeamMeasurer::Lane*> TeamMeasurer::idle_lanes() {
  std::vector<Lane*> idle;
  for (auto& [gpu, lane] : lanes_) {
    if (!lane.running) {
      idle.push_back(&lane);
    }
  }
  std::ranges::stable_sort(idle, {}, [&](const Lane* lane) {
    const Hand* const timer = timer_of(*lane);
    return std::pair(timer != nullptr && timer->rank == link_.rank(), lane->trials);
  });
  return idle;
}

void TeamMeasurer::hand_out() {
  for (Lane* const lane : idle_lanes()) {
    // What only one rank may run is at the front, so past that one job will do as well as another.
    for (auto job = queue_.begin(); job != queue_.end(); ++job) {
      const Hand* const hand = runner_of(*lane, **job);
      // A trial holds the leader up, and with it all the others.
      if (hand != nullptr && (hand->rank != link_.rank() || is_waiting_)) {
        const auto own_us = (*job)->enough_us.value_or(0) * hand->baseline_us / nominal_us_;
        link_.send(hand->rank, Try{compiled_variant_of((*job)->candidate),
                                   (*job)->enough_us ? std::optional(own_us) : std::nullopt,
                                   (*job)->candidate.check});
        lane->running = *job;
        ++lane->trials;
        queue_.erase(job);
        break;
      }
      if ((*job)->rank < 0) {
        break;
      }
    }
  }
}

void TeamMeasurer::finish(const std::vector<SharedJob>& jobs) {
  while (most_threads_ != 0 && !std::ranges::all_of(jobs, &Job::has_ended)) {
    is_waiting_ = true;
    hand_out();
    is_waiting_ = false;
    listen_(1);
  }
  if (most_threads_ == 0) {
    throw Declined(declined_);
  }
}

void TeamMeasurer::prefetch(const Candidate& candidate, double enough_us) {
  const std::string key = identity(candidate);
  if (nominal_us_ != 0 && !checked_everywhere_.contains(key) && !checks_.contains(key)) {
    queue_.push_back(checks_[key] = std::make_shared<Job>(Job{candidate, enough_us}));
    hand_out();
  }
}

Measurement TeamMeasurer::check(const Candidate& candidate, double enough_us) {
  SharedJob& job = checks_[identity(candidate)];
  if (!job || std::erase(queue_, job) != 0) {
    queue_.push_front(job = std::make_shared<Job>(Job{candidate, enough_us}));
  }
  finish({job});
  return job->result.value();
}

Measurement TeamMeasurer::run_on(const std::vector<int>& ranks, const Candidate& candidate,
                                 std::optional<double> enough_us) {
  std::vector<SharedJob> jobs;
  for (const int rank : ranks) {
    queue_.push_front(jobs.emplace_back(std::make_shared<Job>(Job{candidate, enough_us, rank})));
  }
  finish(jobs);
  Measurement all;
  for (const SharedJob& job : jobs) {
    if (job->result && job->result->status != Status::ok) {
      return *job->result;
    }
    if (job->result) {
      all.times_us.push_back(job->result->times_us.front());
    }
  }
  return all;
}

Measurement TeamMeasurer::confirm(const Candidate& candidate) {
  // The search is over, and what it did not ask for would only get between a race's times.
  for (const SharedJob& job : std::exchange(queue_, {})) {
    checks_.erase(identity(job->candidate));
  }
  if (!checked_everywhere_.insert(identity(candidate)).second && !candidate.check.is_final) {
    return {};
  }
  std::vector<int> ranks;
  for (const auto& [gpu, lane] : lanes_) {
    for (const Hand& hand : lane.hands) {
      if (hand.baseline_us != 0) {
        ranks.push_back(hand.rank);
      }
    }
  }
  Measurement all = run_on(ranks, candidate, 0);
  all.times_us.clear();
  return all;
}

Measurement TeamMeasurer::time(const Candidate& candidate) {
  Measurement all = confirm(candidate);
  while (all.status == Status::ok && all.times_us.empty()) {
    std::vector<int> ranks;
    for (const auto& [gpu, lane] : lanes_) {
      if (const Hand* timer = timer_of(lane); timer != nullptr && ranks.size() < most_racers) {
        ranks.push_back(timer->rank);
      }
    }
    all = run_on(ranks, candidate, std::nullopt);
  }
  if (all.status == Status::ok) {
    all.times_us = {median(all.times_us)};
  }
  return all;
}

}  // namespace hone::team

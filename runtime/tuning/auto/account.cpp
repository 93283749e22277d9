#include "tuning/auto/account.hpp"

#include "tuning/auto/comparison.hpp"

namespace hone {
namespace {

constexpr std::size_t recent_samples = 5;
// The host may be a thousand launches ahead of the times that would end the comparison.
constexpr std::size_t most_in_flight = 12;
// A program that launches a kernel once runs the baseline in every fourth run.
constexpr std::size_t most_lead = 3;
constexpr std::uint64_t most_misses_between_turns = 8;
// Other data may make a winner slower, so it is compared again. That runs the baseline about ten
// times, and waits until the winner has used the time of so many of the baseline's launches.
constexpr double launches_before_doubt = 64;
constexpr double launches_before_routine = 1000;
constexpr double seconds_before_routine = 5;

}  // namespace

Account::Account(KernelUsage stored, Allowance& allowance)
    : allowance_(allowance),
      usage_(std::move(stored)),
      written_(usage_),
      expects_several_turns_(std::exchange(usage_.has_several_turns, false)) {
  usage_.claim_seconds /= 2;  // so that one which is not made again gives way in the end
  // The last run gave it no lead-in, and one that launches the kernel once never will.
  if (usage_.alone_us != 0 && usage_.baseline_us.empty()) {
    end_comparison();
  }
  if (usage_.launches != 0) {
    typical_us_ = 1e6 * usage_.gpu_seconds / static_cast<double>(usage_.launches);
  }
}

void Account::charge(Seconds cost) {
  charged_ += cost.count();
  allowance_.spend(cost);
}

void Account::cover(std::uint64_t launches, bool by_winner) {
  const double seconds = 1e-6 * typical_us_ * static_cast<double>(launches);
  usage_.gpu_seconds += seconds;
  covered_ += launches;
  if (by_winner && usage_.speed_up && !is_comparing()) {
    usage_.saved_seconds += seconds * (*usage_.speed_up - 1);
    allowance_.earn(Seconds(seconds * (*usage_.speed_up - 1)));
  }
}

void Account::count_time(const Sample& sample, double time_us) {
  // One time may hold a pause of the host's, or another process's turn on the GPU.
  if (recent_us_.size() == recent_samples) {
    recent_us_.erase(recent_us_.begin());
  }
  recent_us_.push_back(time_us);
  typical_us_ = median(recent_us_);
  if (sample.number >= covered_) {
    cover(sample.number + 1 - covered_, sample.is_winner);
  }
  usage_.gpu_seconds += 1e-6 * (time_us - typical_us_);
  last_was_winner_ = sample.is_winner;
}

void Account::add(const Sample& sample, double time_us) {
  if (!sample.is_led_in) {
    const double seconds_before = usage_.gpu_seconds;
    count_time(sample, time_us);
    if (sample.is_winner && usage_.comparison == Comparison::faster) {
      doubt_verdict(time_us, usage_.gpu_seconds - seconds_before);
    }
  }
  if (sample.round != round_) {
    return;
  }
  --in_flight_.at(sample.is_winner ? 1 : 0);
  if (is_comparing()) {
    (sample.is_winner ? usage_.winner_us : usage_.baseline_us).push_back(time_us);
    usage_.compared_routes |= sample.is_winner && sample.route < 32 ? 1U << sample.route : 0;
    usage_.comparison = conclude(usage_);
    usage_.verdict_at = usage_.launches + covered_;
    if (usage_.comparison == Comparison::faster) {
      usage_.speed_up = credible_speed_up(usage_, speed_up_in_trials_);
    } else if (usage_.comparison == Comparison::not_faster) {
      usage_.speed_up.reset();
      if (overlaps_ && usage_.alone_us == 0 && may_gain_by_overlap(usage_)) {
        begin_comparison(seen_baseline_us(usage_));
      }
    }
  }
}

void Account::doubt_verdict(double winner_us, double seconds) {
  stray_seconds_ = is_as_compared(usage_, winner_us) ? 0 : stray_seconds_ + seconds;
  const double launches =
      static_cast<double>(usage_.launches + covered_) - static_cast<double>(usage_.verdict_at);
  const double as_baseline = launches / usage_.speed_up.value_or(1);
  if (stray_seconds_ >= most_stray_seconds_ && as_baseline >= launches_before_doubt) {
    // A kernel whose work always varies is not to be compared all the time.
    most_stray_seconds_ *= 4;
  } else if (as_baseline < launches_before_routine ||
             1e-6 * typical_us_ * launches < seconds_before_routine) {
    return;
  }
  begin_comparison(usage_.alone_us != 0 ? typical_us_ : 0);
}

void Account::begin_comparison(double alone_us) {
  usage_.comparison = Comparison::open;
  stray_seconds_ = 0;
  usage_.baseline_us.clear();
  usage_.winner_us.clear();
  usage_.compared_routes = 0;
  usage_.alone_us = alone_us;
  in_flight_ = {};
  ++round_;
}

bool Account::needs_lead_in() const {
  return is_comparing() && usage_.alone_us != 0 && in_flight_[0] < most_in_flight;
}

void Account::end_comparison() {
  if (needs_lead_in() && usage_.speed_up) {
    begin_comparison(0);
  } else if (needs_lead_in()) {
    usage_.comparison = Comparison::not_faster;
  }
}

void Account::set_winner(const std::string& identity, std::string flags, bool overlaps,
                         double speed_up_in_trials) {
  overlaps_ = overlaps;
  speed_up_in_trials_ = speed_up_in_trials;
  usage_.flags = std::move(flags);
  usage_.reason.clear();
  if (identity != usage_.winner) {
    usage_.winner = identity;
    usage_.speed_up.reset();
    begin_comparison(0);
  }
}

void Account::set_reason(std::string why_the_baseline_runs) {
  set_winner("", "");
  usage_.reason = std::move(why_the_baseline_runs);
}

bool Account::is_winners_turn(std::uint64_t number) {
  const std::size_t plain = usage_.baseline_us.size() + in_flight_[0];
  const std::size_t tuned = usage_.winner_us.size() + in_flight_[1];
  const bool has_pair = !usage_.baseline_us.empty() && !usage_.winner_us.empty();
  const bool is_trusted = number == 0 && plain != 0 && tuned < plain + most_lead &&
                          (!has_pair || seen_speed_up(usage_) > 1);
  return is_trusted || (plain == tuned ? plain != 0 && lot_() % 2 == 0 : tuned < plain);
}

Sample Account::choose_turn(std::uint64_t number, bool is_led_in) {
  if (!is_comparing() || in_flight_[0] >= most_in_flight || is_led_in != (usage_.alone_us != 0)) {
    return {number, true};
  }
  const bool is_warm = last_turn_ && last_turn_->is_warm_up;
  const bool is_winner = is_warm ? last_turn_->is_winner : is_winners_turn(number);
  // A variant that streams past the cache gains from what the other has left there, and leaves the
  // other nothing. In strict turns it would seem faster than it is.
  if (!is_led_in && (last_turn_ ? last_turn_->is_winner != is_winner : expects_several_turns_)) {
    return {.number = number, .is_winner = is_winner, .is_warm_up = true};
  }
  ++in_flight_.at(is_winner ? 1 : 0);
  return {number, is_winner, round_};
}

Sample Account::next_in_comparison(std::uint64_t number, bool is_led_in) {
  usage_.has_several_turns = last_turn_.has_value();
  return last_turn_.emplace(choose_turn(number, is_led_in));
}

bool Account::awaits_turn(std::uint64_t number) const {
  return is_comparing() && last_turn_ && (last_turn_->round != 0 || last_turn_->is_warm_up) &&
         number - last_turn_->number <= most_misses_between_turns;
}

void Account::add_to(KernelUsage& stored) {
  const std::uint64_t launches = this->launches();
  // Or the first time, which is yet to come, would speak for none of them.
  if (typical_us_ != 0) {
    cover(launches - std::min(covered_, launches), last_was_winner_);
  }
  KernelUsage sum = usage_;
  sum.launches = stored.launches + launches - std::exchange(written_launches_, launches);
  sum.gpu_seconds += stored.gpu_seconds - written_.gpu_seconds;
  sum.saved_seconds += stored.saved_seconds - written_.saved_seconds;
  sum.tuning_seconds = stored.tuning_seconds + charged_.exchange(0);
  written_ = usage_;
  stored = std::move(sum);
}

}  // namespace hone

#pragma once

#include <map>
#include <memory>
#include <set>

#include "cache/cache.hpp"
#include "search/seams.hpp"
#include "tuning/auto/account.hpp"

namespace hone {

inline constexpr const char* too_short_for_trials =
    "no run has been long enough to hide its trials; HONE_MODE=tune tunes it";

/// What trials take from an application that wants the GPU meanwhile. The two take turns on it, so
/// a trial costs its own work and a switch for each time that the worker waits for the GPU.
struct TrialCosts {
  TrialCosts() = default;
  TrialCosts(double kernel_us, std::uint64_t snapshot_bytes, int multiprocessors);

  /// Of a search that is worth starting.
  [[nodiscard]] Seconds least_search() const { return 12 * check + 30 * timing; }
  /// A run must be able to confirm both winners.
  [[nodiscard]] Seconds least_in_a_run() const { return start + 2 * check; }

  Seconds timing{};
  Seconds check{};
  Seconds start{};  ///< the worker's context, the reference, and the worker's end
};

/// A search that was cut short goes on once it may take this many times as long.
inline constexpr double longer_search = 4;

/// What a search's trials may cost, for a kernel that is worth so much and whose last search was
/// cut at `last_ms`. Short runs add to the worth faster than they get through trials, so for them
/// the end must stay where it is.
[[nodiscard]] Seconds length_of_search(Seconds worth, const TrialCosts& costs, std::int64_t last_ms,
                                       bool is_long_run);

/// Holds each trial back until the run can afford it, and keeps the results in the cache. A later
/// search gets those for nothing, so that one search can be spread over many short runs.
class PacedMeasurer final : public Measurer, public Clock {
 public:
  struct Setup {
    std::unique_ptr<Measurer> trials;
    TrialCosts costs;
    Seconds worth;   ///< what all the search's trials may cost
    Seconds budget;  ///< what the clock shows by then
    Account& account;
    const Allowance& allowance;
    const Cache& cache;
    std::string key;
    std::stop_token cancel;
  };

  explicit PacedMeasurer(Setup setup) : setup_(std::move(setup)) {}

  /// A short run answers from the record if it can, and pays for a worker only once a trial waits.
  Reference prepare(const Candidate& baseline) override;
  Measurement check(const Candidate& candidate, double enough_us) override;
  Measurement time(const Candidate& candidate) override;
  /// A winner must pass on this run's data, whatever an earlier run has seen.
  Measurement confirm(const Candidate& candidate) override;

  /// The time that it has not been held back, or its share of `worth` if that is more.
  [[nodiscard]] double seconds() const override;
  /// How far the search has got: `worth`, or what its trials have cost if time ran out faster, as
  /// it does on a CPU that is busy.
  [[nodiscard]] Seconds reach() const;

 private:
  [[nodiscard]] Seconds unheld() const;
  [[nodiscard]] bool start_trials();
  void await(Seconds cost);
  void decline_if_unaffordable();
  void charge_as_hang(Deadline began) const;
  [[nodiscard]] Measurement run(const Candidate& candidate, std::optional<double> enough_us);
  [[nodiscard]] RecordedTrial* find(const std::string& identity);

  Setup setup_;
  Deadline start_ = deadline_in({});
  Seconds held_back_{};
  Seconds used_{};  ///< with what is replayed
  SearchRecord record_;
  std::optional<Candidate> unprepared_;         ///< the baseline, until a worker has had it
  std::map<std::string, std::size_t> timings_;  ///< how many the search has had of each
  std::set<std::string> checked_;               ///< in this run
};

}  // namespace hone

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "support/deadline.hpp"
#include "team/team_builder.hpp"

namespace hone::team {

/// Runs trials on the ranks' own snapshots, one at a time on each GPU. Each time counts relative to
/// the baseline on the rank that took it. What races or wins is checked on every rank.
class TeamMeasurer final : public Measurer {
 public:
  TeamMeasurer(Link& link, const std::vector<Arrival>& members, Listen listen);

  /// Waits for the turn on each GPU. One that another process keeps for longer is left out.
  void claim(Seconds longest);

  Reference prepare(const Candidate& baseline) override;
  Measurement check(const Candidate& candidate, double enough_us) override;
  Measurement time(const Candidate& candidate) override;
  Measurement confirm(const Candidate& candidate) override;
  [[nodiscard]] std::size_t lanes() const override { return lanes_.size(); }
  void prefetch(const Candidate& candidate, double enough_us) override;

  void take(int from, Answer answer);

 private:
  struct Hand {
    int rank = 0;
    double threads = 0;
    double baseline_us = 0;  ///< 0 unless it can run trials
  };

  struct Job {
    Candidate candidate;
    std::optional<double> enough_us;
    int rank = -1;  ///< the only one that may run it, if any
    bool has_ended = false;
    std::optional<Measurement> result;  ///< none if that rank has dropped out
  };
  using SharedJob = std::shared_ptr<Job>;

  /// One GPU.
  struct Lane {
    std::vector<Hand> hands;
    bool has_turn = false;
    std::size_t opened = 0;
    std::size_t trials = 0;
    SharedJob running;
  };

  /// Sends the order to the first rank on each of those GPUs, and waits until they are done.
  void ask_lanes(const Order& order, const std::function<bool(const Lane&)>& which);
  void take_opened(Lane& lane, Hand& hand, const Opened& opened);
  void take_tried(Lane& lane, Hand& hand, Tried tried);
  /// The rank that times on a GPU; null if none can, or has a launch large enough to speak for all.
  [[nodiscard]] const Hand* timer_of(const Lane& lane) const;
  [[nodiscard]] const Hand* runner_of(const Lane& lane, const Job& job) const;
  /// Those that have run the fewest trials come first, and the one where the leader times last.
  [[nodiscard]] std::vector<Lane*> idle_lanes();
  void hand_out();
  void finish(const std::vector<SharedJob>& jobs);
  /// The first failure among the ranks' results, or else all their times.
  Measurement run_on(const std::vector<int>& ranks, const Candidate& candidate,
                     std::optional<double> enough_us);
  void survey();

  Link& link_;
  Listen listen_;
  std::map<std::string, Lane> lanes_;
  std::map<int, std::string> gpus_;  ///< by rank
  std::size_t unanswered_ = 0;
  CompiledVariant baseline_;
  Reference reference_;
  std::string declined_;
  /// Of every rank that has declined so far.
  bool is_lasting_ = true;
  bool is_inherent_ = true;
  double nominal_us_ = 0;  ///< the baseline's time, as the search sees it
  double most_threads_ = 0;
  bool is_waiting_ = false;
  std::map<std::string, SharedJob> checks_;
  std::deque<SharedJob> queue_;
  std::set<std::string> checked_everywhere_;
};

}  // namespace hone::team

#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "team/meeting.hpp"
#include "team/rank_executor.hpp"
#include "tuning/kernel_state.hpp"
#include "tuning/team_turn.hpp"

namespace hone {

/// Collective. Kernel::tune with a Team.
[[nodiscard]] Report tune_together(Team& team,
                                   const std::function<detail::KernelState&()>& find_kernel,
                                   const ShapeSource& source, std::span<const Argument> arguments);

/// Makes the choice for one launch together with other ranks, and settles the machine on it. Until
/// run() is called, the others have not heard of this rank.
class Collective {
 public:
  Collective(const KernelRef& kernel, TuningMachine& machine, const Request& request, Team& team);

  /// Nothing if no rank has a launch.
  [[nodiscard]] std::optional<Report> run();

 private:
  using Members = std::vector<team::Arrival>;

  [[nodiscard]] std::optional<Choice> known_choice();
  [[nodiscard]] team::Arrival make_arrival() const;
  [[nodiscard]] std::optional<team::Answer> obey(int from, team::Order order);

  [[nodiscard]] team::Led lead(const Members& members);
  [[nodiscard]] Choice choose(const Members& members);
  [[nodiscard]] Choice tune(const Space& space, const Members& members);
  void agree(Choice choice, const Members& members);

  [[nodiscard]] team::Fit consider(Choice choice);
  void store(Choice& choice, bool is_inherent) const;
  void settle(const team::Settle& order);

  Engine& engine_;
  const KernelSpec& spec_;
  const Request& request_;
  TeamTurn turn_;
  Attempt& attempt_;
  Tuner& tuner_;
  RankExecutor executor_;
  team::Meeting meeting_;
  std::optional<Choice> known_;
  team::Arrival arrival_;
  int leader_ = 0;
  std::optional<Declined> declined_;     ///< lastingly, as this rank has found if it leads
  std::optional<Choice> first_offered_;  ///< before any rank's launch had the others step down
  std::optional<Choice> offered_;
  std::exception_ptr error_;  ///< to throw once the others no longer need this rank
};

}  // namespace hone

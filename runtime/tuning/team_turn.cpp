#include "tuning/team_turn.hpp"

#include "support/text.hpp"

namespace hone {

TeamTurn::TeamTurn(TuningMachine& machine, const Request& request)
    : machine_(machine), lock_(machine.mutex_), attempt_(machine.attempt_for(request)) {
  machine_.end_job();
  if (machine_.conditions_.empty()) {
    machine_.conditions_ = attempt_.conditions();
  }
}

const Choice* TeamTurn::final_winner() const {
  const Plan* const plan = machine_.final_plan_.load();
  return plan != nullptr && machine_.has_winner() ? &plan->choice() : nullptr;
}

std::string TeamTurn::agreement() const {
  const std::string& agreed = machine_.agreement_;
  return agreed.empty() ? "" : cat(agreed, machine_.plan()->select(attempt_.request()).route);
}

Report TeamTurn::report() const {
  const Plan& plan = *machine_.plan();
  return plan.report(plan.select(attempt_.request()));
}

void TeamTurn::settle(Choice choice, std::string agreement) {
  machine_.put_in_force(attempt_.load(std::move(choice), machine_.engine().logs_trials()));
  machine_.agreement_ = std::move(agreement);
  // Never watching: what one rank tuned by itself would compute otherwise than the rest.
  machine_.enter(TuningMachine::State::settled);
}

}  // namespace hone

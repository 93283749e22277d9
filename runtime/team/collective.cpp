#include "team/collective.hpp"

#include "backend/capacity.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"
#include "support/trace.hpp"
#include "team/crew.hpp"
#include "team/roster.hpp"

namespace hone {
namespace {

class SteadyClock final : public Clock {
 public:
  [[nodiscard]] double seconds() const override { return -time_left(start_).count(); }

 private:
  Deadline start_ = deadline_in({});
};

/// Ranks seldom have equal parts of a problem, and must have the same winner all the same.
SizeClass without_sizes(SizeClass sizes) {
  sizes.extent = {1, 1, 1};
  sizes.shared_bytes = 0;
  sizes.keys = {};
  return sizes;
}

double threads_of(const ShapeData& shape) {
  const auto count = [](const Dim& sizes) {
    return static_cast<double>(sizes.x) * static_cast<double>(sizes.y) *
           static_cast<double>(sizes.z);
  };
  return count(shape.extent) * (shape.block_is_fixed ? count(shape.block) : 1);
}

}  // namespace

Report tune_together(Team& team, const std::function<detail::KernelState&()>& find_kernel,
                     const ShapeSource& source, std::span<const Argument> arguments) {
  bool has_joined = false;
  try {
    detail::KernelState& kernel = find_kernel();
    const CheckedCall call(kernel, source, arguments);
    const Request& request = call.request();
    Collective collective(kernel.ref(), kernel.machine_for(request), request, team);
    has_joined = true;
    return collective.run().value_or(kernel.report_of_no_threads());
  } catch (...) {
    if (!has_joined) {
      team::Meeting(team).attend({});
    }
    throw;
  }
}

Collective::Collective(const KernelRef& kernel, TuningMachine& machine, const Request& request,
                       Team& team)
    : engine_(kernel.engine),
      spec_(kernel.spec),
      request_(request),
      turn_(machine, request),
      attempt_(turn_.attempt()),
      tuner_(attempt_.tuner()),
      executor_(kernel, attempt_),
      meeting_(team, {[this](int from, team::Order order) { return obey(from, std::move(order)); },
                      [this] {
                        while (auto compiled = executor_.next_compiled()) {
                          meeting_.answer(leader_, std::move(*compiled));
                        }
                      }}),
      known_(known_choice()),
      arrival_(make_arrival()) {
  // Trials on a GPU that ranks share must not meet their work.
  if (!known_ && !cuda::is_capturing(request.shape.stream)) {
    cuda::synchronize(request.shape.stream);
  }
}

std::optional<Choice> Collective::known_choice() {
  if (const Choice* const winner = turn_.final_winner()) {
    return *winner;
  }
  if (turn_.ignores_cache()) {
    return std::nullopt;
  }
  auto choice = tuner_.cached(!engine_.may_tune());
  try {
    if (choice && engine_.may_tune() &&
        !Plan(*choice, attempt_.modules()).keeps(request_.constraints)) {
      choice.reset();
    }
  } catch (const DriverError& error) {
    engine_.log().warning(
        cat(spec_.pinned.kernel, ": the cached choice is passed over: ", error.what()));
    choice.reset();
  }
  return choice;
}

team::Arrival Collective::make_arrival() const {
  const bool launches = !is_empty(request_.shape);
  const SizeClass kind = without_sizes(request_.sizes());
  KeyParts parts = tuner_.key_parts();
  parts.back() = {"launch", to_string(kind).substr(2)};  // less the size, which is 1
  parts.emplace_back("kernel", spec_.pinned.kernel);
  return {.group = tuner_.key_for(kind),
          .key = tuner_.key(),
          .threads = threads_of(request_.shape),
          .has_choice = known_.has_value(),
          .agreement = turn_.agreement(),
          .cores = name_of_cores(),
          .jobs = executor_.jobs(),
          .gpu = cat(host_name(), ' ', tuner_.device().uuid),
          .reaches_indirectly = launches && reaches_indirectly(request_.shape),
          .arguments = launches ? team::passings_of(attempt_.launch_info().arguments.value())
                                : std::vector<team::Passing>(),
          .model = tuner_.device().name,
          .group_parts = std::move(parts)};
}

std::optional<Report> Collective::run() {
  const TraceRange range(cat("tune ", spec_.pinned.kernel, " with other ranks"));
  const auto [failure, warning] = meeting_.attend(arrival_);
  if (!warning.empty()) {
    engine_.log().warning(cat(spec_.pinned.kernel, ": ", warning));
  }
  if (error_) {
    std::rethrow_exception(error_);
  }
  if (failure) {
    protocol::rethrow(*failure);
  }
  if (is_empty(request_.shape)) {
    return offered_ ? std::optional(with_trials(offered_->report, offered_->packed_trials))
                    : std::nullopt;
  }
  return turn_.report();
}

std::optional<team::Answer> Collective::obey(int from, team::Order order) {
  using namespace team;
  if (const auto* const compile = std::get_if<Compile>(&order)) {
    leader_ = from;
    executor_.start(*compile);
    return std::nullopt;
  }
  if (const auto* const trial = std::get_if<Try>(&order)) {
    return executor_.run(*trial);
  }
  if (const auto* const open = std::get_if<Open>(&order)) {
    return executor_.open(*open);
  }
  if (const auto* const group = std::get_if<Lead>(&order)) {
    return lead(group->members);
  }
  if (auto* const offer = std::get_if<team::Offer>(&order)) {
    return consider(std::move(offer->choice));
  }
  if (const auto* const claim = std::get_if<Claim>(&order)) {
    return executor_.claim(*claim);
  }
  if (std::holds_alternative<Yield>(order)) {
    return executor_.yield();
  }
  if (const auto* const agreed = std::get_if<Settle>(&order)) {
    settle(*agreed);
  } else {
    executor_.close();
  }
  return Done{};
}

team::Led Collective::lead(const Members& members) {
  std::optional<Choice> choice;
  try {
    choice = team::brings_choice(arrival_, members) ? known_ : choose(members);
  } catch (...) {
    error_ = std::current_exception();
    return {protocol::current_failure()};
  }
  agree(std::move(choice).value(), members);
  return {};
}

Choice Collective::choose(const Members& members) {
  const Mode mode = engine_.settings().mode;
  if (auto untuned =
          mode == Mode::require || mode == Mode::cached ? tuner_.cached_untuned() : std::nullopt) {
    return std::move(*untuned);
  }
  if (auto untuned = engine_.may_tune() && !turn_.ignores_cache() && !turn_.has_led_a_tuning()
                         ? tuner_.cached_untuned(turn_.conditions())
                         : std::nullopt) {
    return std::move(*untuned);
  }
  if (mode == Mode::require) {
    attempt_.report_miss();
  }
  LaunchInfo common = attempt_.launch_info();
  team::keep_common(common, members);
  const Space space = tuner_.prepare(std::move(common));
  auto choice = tuner_.without_search(space);
  return choice ? std::move(*choice) : tune(space, members);
}

Choice Collective::tune(const Space& space, const Members& members) {
  turn_.note_leading();
  const SteadyClock clock;
  team::Crew crew(meeting_, members, clock);
  const auto close = [&] { team::ask_all<team::Done>(meeting_, members, team::Close{}); };
  std::optional<Choice> choice;
  std::string reason;
  try {
    if (crew.builder.capacity() == 0) {
      throw Declined("the time for all tunings is used up; raise HONE_TOTAL_BUDGET");
    }
    crew.measurer.claim(tuner_.longest_wait());
    choice = tuner_.tune(space, crew.builder, crew.measurer);
    // Another rank's launch may not fit the winner.
    choice->baseline = space.compiled(space.baseline(), *space.launch_info().baseline);
  } catch (const Error& error) {
    reason = error.what();
    const auto* const declined = dynamic_cast<const Declined*>(&error);
    if (declined != nullptr && declined->is_lasting()) {
      declined_ = *declined;
    }
  } catch (...) {
    close();
    throw;
  }
  close();
  return choice ? std::move(*choice) : tuner_.untimed(space, Outcome::untuned, reason);
}

void Collective::agree(Choice choice, const Members& members) {
  pack_trials(choice);
  for (;;) {
    std::set<std::size_t> routes;
    for (const team::Fit& fit : team::ask_all<team::Fit>(meeting_, members, team::Offer{choice})) {
      if (fit.route) {
        routes.insert(*fit.route);
      }
    }
    if (routes.size() <= 1) {
      break;
    }
    team::drop_routes(choice, *routes.rbegin());
  }
  // A baseline that could not be tuned is to be tried again when the ranks next meet.
  const bool is_final = choice.report.outcome != Outcome::untuned;
  const std::string agreement = is_final ? hash_of(team::to_bytes(team::Offer{choice})) : "";
  team::ask_all<team::Done>(
      meeting_, members,
      team::Settle{agreement, is_final || declined_ ? members.front().key : "",
                   declined_ && declined_->is_inherent()});
}

team::Fit Collective::consider(Choice choice) {
  error_ = nullptr;
  tuner_.restate(offered_.emplace(std::move(choice)), executor_.compiled(), executor_.timed());
  if (!first_offered_) {
    first_offered_ = offered_;
  }
  try {
    if (!is_empty(request_.shape)) {
      attempt_.check_globals(offered_->general.build);
      return {Plan(*offered_, attempt_.modules()).select(request_).route};
    }
  } catch (...) {
    error_ = std::current_exception();
  }
  return {};
}

void Collective::store(Choice& choice, bool is_inherent) const {
  if (choice.report.outcome == Outcome::untuned) {
    tuner_.store_untuned({choice, turn_.conditions(), is_inherent});
  } else if (!known_ || choice.report.outcome == Outcome::tuned) {
    tuner_.store(choice);
  }
}

void Collective::settle(const team::Settle& order) {
  try {
    if (!error_ && !is_empty(request_.shape)) {
      if (order.key == tuner_.key() && engine_.may_tune()) {
        store(first_offered_.value(), order.is_inherent);
      }
      turn_.settle(offered_.value(), order.agreement);
    }
  } catch (...) {
    error_ = std::current_exception();
  }
}

}  // namespace hone

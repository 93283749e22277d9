#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "cuda/device.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/watcher.hpp"
#include "search/tune.hpp"
#include "service/program_state.hpp"

namespace hone {

struct Decision {
  std::unique_ptr<const Plan> plan;
  Report report;         ///< for the log
  bool is_final = true;  ///< or else a later launch should choose again
  bool is_warning = false;
};

/// Makes the choice for one launch in the current context: from the cache, by tuning, or by falling
/// back on the baseline. It throws only where the baseline cannot run either.
class Chooser {
 public:
  Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
          Modules& modules, const Request& request, const Watcher& watcher);

  [[nodiscard]] Decision choose();
  /// Adds a specialisation for this call. There is no plan if that cannot be done now.
  [[nodiscard]] Decision specialise(const Choice& so_far);

 private:
  [[nodiscard]] std::optional<Decision> from_cache();
  [[nodiscard]] Space make_space();
  /// Nothing if another process has meanwhile put a choice into the cache.
  [[nodiscard]] std::optional<Choice> tune_in_turn(const Space& space, bool may_yield);
  [[nodiscard]] Tuning tune(const Space& space);
  [[nodiscard]] Choice untimed(const Space& space, Outcome outcome, std::string reason);
  [[nodiscard]] Choice choice_of(const Space& space, Tuning tuning, Outcome outcome) const;
  [[nodiscard]] Decision adopt(Choice choice) const;
  [[nodiscard]] Decision keep(Choice choice) const;

  detail::ServiceState& service_;
  const Subject& subject_;
  const Signature& signature_;
  Modules& modules_;
  const Request& request_;
  const Watcher& watcher_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds waited_{};
  cuda::Device device_ = cuda::current_device();
  std::string target_;
  Report blank_;
  std::string key_;
  int compiled_ = 0;
};

}  // namespace hone

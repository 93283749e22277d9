#pragma once

#include <functional>
#include <optional>

#include "tuning/slots.hpp"
#include "tuning/tuner.hpp"

namespace hone {

/// Makes the choice for one launch, and puts it into the slot, whose mutex must be held: from the
/// cache, by tuning, or by falling back on the baseline. It throws only where that cannot run
/// either.
class Chooser {
 public:
  Chooser(Engine& engine, const KernelSpec& spec, const Signature& signature, Slot& slot,
          const Request& request, bool in_background);

  /// `check_due` throws Declined if this launch is not to be tuned, as it will unless `is_due`.
  void choose(bool is_due, const std::function<void()>& check_due);
  /// Settles on what the cache holds if that needs no load, and so no idle stream.
  [[nodiscard]] bool choose_what_is_loaded();
  /// For a stream that is too busy to wait for: gives the slot a plan that needs no load, or else
  /// something to launch aside. False if there is neither.
  [[nodiscard]] bool choose_without_loading();
  /// Adds a specialisation for this call, if that can be done. False if it needs an idle stream.
  [[nodiscard]] bool specialise();

 private:
  using Conclude = Tuner::Conclude;

  void choose_anew(const std::function<void()>& check_due);
  /// With `takes_any`, also a choice that a tuning would replace.
  [[nodiscard]] bool from_cache(bool takes_any);
  /// As Tuner::cached_untuned.
  [[nodiscard]] bool from_untuned(const std::optional<std::string>& conditions = std::nullopt);
  [[nodiscard]] std::string conditions() const;
  [[nodiscard]] Choice baseline_or_stored();
  [[nodiscard]] LaunchInfo launch_info() const;
  [[nodiscard]] Space make_space();
  [[nodiscard]] Call make_call(const Build& baseline) const;
  void tune(const Space& space, bool may_yield, const Conclude& conclude);
  void tune_in_background(Space space);
  void specialise_in_background(const Conclude& conclude);
  /// `work` gets a Tuner of its own, and what gives it the snapshot.
  template <class Work>
  void start_job(const Build& baseline, Work work);
  void adopt(Choice choice);
  void adopt(TuningResult tuned);
  void keep(TuningResult tuned);

  Engine& engine_;
  const KernelSpec& spec_;
  const Signature& signature_;
  Slot& slot_;
  const Request& request_;
  bool in_background_;
  cuda::RelaxedCapture relaxed_;
  Tuner tuner_;
};

}  // namespace hone

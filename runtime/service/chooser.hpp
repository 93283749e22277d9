#pragma once

#include <functional>
#include <optional>

#include "service/slots.hpp"
#include "service/tuner.hpp"

namespace hone {

/// Makes the choice for one launch, and puts it into the slot, whose mutex must be held: from the
/// cache, by tuning, or by falling back on the baseline. It throws only where that cannot run
/// either.
class Chooser {
 public:
  Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
          Slot& slot, const Request& request, bool in_background);

  /// `check_due` throws Declined if this launch is not to be tuned, as it will unless `is_due`.
  void choose(bool is_due, const std::function<void()>& check_due);
  /// Adds a specialisation for this call, if that can be done now.
  void specialise();

 private:
  using Conclude = Tuner::Conclude;

  void choose_anew(const std::function<void()>& check_due);
  /// With `takes_any`, also a choice that a tuning would replace.
  [[nodiscard]] bool from_cache(bool takes_any);
  /// For when nothing can be compiled.
  [[nodiscard]] bool from_untuned();
  [[nodiscard]] Space make_space();
  [[nodiscard]] Call make_call(const Space& space) const;
  void tune(const Space& space, bool may_yield, const Conclude& conclude);
  void start_job(Space space, bool may_yield, const Conclude& conclude);
  void adopt(Choice choice);
  void adopt(Finding finding);
  void keep(Finding finding);

  detail::ServiceState& service_;
  const Subject& subject_;
  const Signature& signature_;
  Slot& slot_;
  const Request& request_;
  bool in_background_;
  cuda::RelaxedCapture relaxed_;
  Tuner tuner_;
};

}  // namespace hone

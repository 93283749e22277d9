#pragma once

#include <optional>
#include <span>

#include "dispatch/binder.hpp"
#include "hone/team.hpp"
#include "service/program_state.hpp"
#include "tuning/chooser.hpp"

namespace hone::detail {

class KernelState {
 public:
  KernelState(ProgramState& program, KernelSpec spec, Constraints constraints = {});

  [[nodiscard]] const std::string& name() const { return spec_.pinned.kernel; }
  [[nodiscard]] const Signature& signature() const { return signature_; }

  void launch(const ShapeSource& source, std::span<const Argument> arguments);
  [[nodiscard]] Report tune(const ShapeSource& source, std::span<const Argument> arguments);
  [[nodiscard]] Report tune(Team& team, const ShapeSource& source,
                            std::span<const Argument> arguments);
  void retune();
  bool take_over();

 private:
  /// Checks the call, and unless it has no threads hands `use` the plan and the variant for it.
  /// `insist` chooses now what launches would wait for.
  template <class Use>
  void resolve(const ShapeSource& source, std::span<const Argument> arguments, bool insist,
               Use use);
  template <class Use>
  void resolve(const ShapeSource& source, const ShapeData& shape,
               std::span<const Argument> arguments, bool insist, Use use);
  [[nodiscard]] Slot& slot_for(const Request& request);
  [[nodiscard]] Report report_of_no_threads() const;
  void add_shortcut(Slot& slot, const Plan& plan, const Plan::Selection& selection,
                    const Request& request);
  /// Null if it has made the launch itself.
  [[nodiscard]] const Plan* unsettled_plan(Slot& slot, const Request& request, bool insist);
  /// As above, unless the stream drains or must be waited for after all; then nothing.
  [[nodiscard]] std::optional<const Plan*> busy_plan(Slot& slot, const Request& request);
  void after_miss(Slot& slot, const Request& request, bool insist);
  /// Takes what the slot's job has come to, if it may. False while the job stays.
  bool see_to_job(Slot& slot, const Request& request, bool insist) const;
  [[nodiscard]] bool is_for_background(bool insist) const;

  ProgramState& program_;
  Background& background_;
  std::atomic<const Shortcut*> shortcut_ = nullptr;  ///< the newest
  KernelSpec spec_;
  Constraints constraints_;
  ParameterValues baseline_parameters_;
  Signature signature_;
  Binder binder_;
  std::atomic<bool> was_retuned_ = false;
  Slots slots_;  ///< last, since its jobs use the rest
};

}  // namespace hone::detail

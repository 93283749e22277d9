#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "space/axis.hpp"
#include "space/pins.hpp"

namespace hone {

/// A kernel, with all that the user has fixed.
struct Pinned {
  std::string kernel;
  Pins pins;
  /// The options that a log line must repeat, since they did not come from the program's code.
  std::vector<std::string> shown_options;
  std::vector<UserParameter> parameters;
  std::span<const Axis* const> axes = all_axes();

  /// Takes them in, with each -D that names one as its pin. Throws SettingError.
  void declare(std::vector<UserParameter> declared);

  /// Null for an axis that has no pin.
  [[nodiscard]] const std::string* pin_of(const Axis& axis) const;
  [[nodiscard]] bool searches(const Axis& axis) const;
  /// Whether the variants of that launch have a value for it.
  [[nodiscard]] bool is_in_play(const Axis& axis, const LaunchInfo& launch_info) const;
  /// Whether a pin makes the baseline another build than the plain one.
  [[nodiscard]] bool changes_build() const;
  /// Whether a search is likely to need many compiles.
  [[nodiscard]] bool searches_builds() const;
  /// Whether any variant may need a Wrapper.
  [[nodiscard]] bool may_wrap() const;

  [[nodiscard]] ParameterValues baseline_parameters() const;
  /// With the user's options and these values, and no axis.
  [[nodiscard]] Recipe recipe_for(const ParameterValues& values) const;
  /// The baseline, less any pins that need a Wrapper or passes.
  [[nodiscard]] Recipe baseline_recipe() const;
  /// With the pinned Wrapper, once `launch_info` has the build of that. Nothing if there is none.
  [[nodiscard]] std::optional<Recipe> wrapped_recipe(const LaunchInfo& launch_info) const;

  /// The architecture to compile for: sm_90a in place of sm_90, or sm_100f in place of sm_103,
  /// where nvcc's options name that.
  [[nodiscard]] std::string target_for(const std::string& arch) const;
};

/// Whether the kernel must keep the plain value, whatever is pinned.
[[nodiscard]] bool is_barred(const Axis& axis, const LaunchInfo& launch_info);

}  // namespace hone

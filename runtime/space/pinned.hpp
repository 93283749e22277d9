#pragma once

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

  /// Takes them in, with each -D that names one as its pin. Throws SettingError.
  void declare(std::vector<UserParameter> declared);

  /// Null for an axis that has no pin.
  [[nodiscard]] const std::string* pin_of(const Axis& axis) const;
  [[nodiscard]] bool searches(const Axis& axis) const;
  /// Whether any variant may need a Wrapper.
  [[nodiscard]] bool may_wrap() const;

  [[nodiscard]] ParameterValues baseline_parameters() const;
  /// With the user's options and these values, and no axis.
  [[nodiscard]] Recipe recipe_for(const ParameterValues& values) const;
  /// The baseline, less any pins that need a Wrapper.
  [[nodiscard]] Recipe baseline_recipe() const;

  /// The architecture to compile for: sm_90a in place of sm_90 where nvcc's options name it.
  [[nodiscard]] std::string target_for(const std::string& arch) const;
};

}  // namespace hone

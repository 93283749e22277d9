#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hone/settings.hpp"
#include "model/architecture.hpp"
#include "model/build.hpp"
#include "model/geometry.hpp"
#include "model/guard.hpp"

namespace hone {

/// What is known of one argument of the call that is being tuned.
struct ArgumentFacts {
  std::string name;  ///< empty if the kernel gives it none, and so cannot use it
  TypeKind kind = TypeKind::unknown;
  std::uint32_t size = 0;
  std::uint64_t bits = 0;
  bool holds_pointers = false;  ///< within it, or within what it points to
  bool keeps_changing = false;
  /// The memory that a pointer may reach, if that is known.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> reach;
};

/// What the axes know of a kernel and its launch when they offer their values.
struct LaunchInfo {
  SharedBuild baseline;
  ShapeData shape;  ///< the baseline's
  Architecture architecture;
  double precision = ieee;
  Dim block;  ///< the baseline's
  int multiprocessors = 0;
  /// None where a kernel is only inspected.
  std::optional<std::vector<ArgumentFacts>> arguments;
  bool has_pointers_in_globals = false;
  /// Why the kernel cannot be wrapped; empty if it can.
  std::string wrap_obstacle;
  /// Null where the shape does not depend on the user's parameters, or they have no constraints.
  std::function<ShapeData(const ParameterValues&)> shape_for;
  std::function<bool(const ParameterValues&)> satisfies;
};

struct Offer {
  std::vector<std::string> values;  ///< to try beside the baseline's
  std::string note;                 ///< why there are none, if a user may wonder
};

/// What a variant's values come to.
struct Variant {
  Recipe recipe;
  Dim block;
  std::int64_t waves = 0;  ///< 0 for the full grid
  int carveout = -1;
  Guard guard;
  ParameterValues parameters;
};

/// What an axis can do to a kernel's results.
enum class Effect : std::uint8_t {
  none,
  order,     ///< of threads or operations
  rounding,  ///< a relaxed flag
  /// It is right only under a guard. Its value lists arguments, and any part of the list is a
  /// value.
  assumption,
};

struct Axis {
  std::string_view name;   ///< as in -name=value
  std::string_view plain;  ///< the compiler's default
  std::string_view takes;  ///< for an error message
  std::string_view bare;   ///< the value of -name alone, if it may stand so
  Effect effect = Effect::none;
  bool compiles = true;
  bool wraps = false;       ///< any value but the plain one needs a Wrapper
  bool on_request = false;  ///< it is an axis only where the user names it
  /// The one spelling of a value, or nothing for a bad one.
  std::optional<std::string> (*parse)(std::string_view text) = nullptr;
  Offer (*offer)(const LaunchInfo& launch_info) = nullptr;
  void (*apply)(const Axis& axis, const std::string& value, const LaunchInfo& launch_info,
                Variant& variant) = nullptr;
};

extern const Axis ftz_axis;
extern const Axis prec_div_axis;
extern const Axis prec_sqrt_axis;
extern const Axis fmad_axis;
extern const Axis fast_math_axis;
extern const Axis register_axis;
extern const Axis bounds_axis;
extern const Axis spilling_axis;
extern const Axis usage_axis;
extern const Axis load_policy_axis;
extern const Axis carveout_axis;
extern const Axis fold_axis;
extern const Axis restrict_axis;
extern const Axis align_axis;
extern const Axis waves_axis;
extern const Axis block_axis;

/// In the order of a log line.
[[nodiscard]] std::span<const Axis* const> all_axes();
[[nodiscard]] const Axis* find_axis(std::string_view name);

[[nodiscard]] std::optional<std::string> parse_switch(std::string_view text);
/// Gives the variant one if it has none.
[[nodiscard]] Wrapper& wrapper_of(Variant& variant, const LaunchInfo& launch_info);

}  // namespace hone

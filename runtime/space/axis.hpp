#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/architecture.hpp"
#include "model/build.hpp"
#include "model/geometry.hpp"
#include "model/source.hpp"

namespace hone {

/// What the axes know of a kernel and its launch when they offer their values.
struct Situation {
  SharedBuild baseline;
  ShapeData shape;
  Architecture architecture;
  bool is_exact = false;
  Dim block;  ///< the baseline's
};

struct Offer {
  std::vector<std::string> values;  ///< to try beside the baseline's
  std::string note;                 ///< why there are none, if a user may wonder
};

/// What a variant's values come to.
struct Variant {
  Recipe recipe;
  Dim block;
};

/// What an axis can do to a kernel's results.
enum class Effect : std::uint8_t {
  none,
  order,     ///< of threads, which shows only where they race
  rounding,  ///< a relaxed flag
};

struct Axis {
  std::string_view name;   ///< as in -name=value
  std::string_view plain;  ///< the compiler's default
  std::string_view takes;  ///< for an error message
  Effect effect = Effect::none;
  bool compiles = true;
  bool on_request = false;  ///< it is an axis only where the user names it
  /// The one spelling of a value, or nothing for a bad one.
  std::optional<std::string> (*parse)(std::string_view text) = nullptr;
  Offer (*offer)(const Situation& situation) = nullptr;
  void (*apply)(const Axis& axis, const std::string& value, Variant& variant) = nullptr;
};

extern const Axis ftz_axis;
extern const Axis prec_div_axis;
extern const Axis prec_sqrt_axis;
extern const Axis fmad_axis;
extern const Axis fast_math_axis;
extern const Axis register_axis;
extern const Axis block_axis;

/// In the order of a log line.
[[nodiscard]] std::span<const Axis* const> all_axes();
[[nodiscard]] const Axis* find_axis(std::string_view name);

}  // namespace hone

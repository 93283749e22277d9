#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hone/settings.hpp"
#include "model/architecture.hpp"
#include "model/build.hpp"
#include "model/constants.hpp"
#include "model/geometry.hpp"
#include "model/guard.hpp"

namespace hone {

/// A number within a struct argument.
struct MemberFacts {
  Fold value;
  bool keeps_changing = false;
};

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
  std::vector<MemberFacts> members;
};

/// A pointer in a call that has some within its struct arguments.
struct PointerFacts {
  PointerPlace place;
  std::string name;
  std::uint64_t address = 0;
  /// Its allocation, if no other address leads to that. It is empty for a null pointer.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> allocation;
  bool leads_to_pointers = false;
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
  std::vector<PointerFacts> pointers;  ///< all of them, or none if no struct has any
  /// Pointers, also in structs, of which the first is at the end of the second one's allocation.
  std::vector<std::pair<PointerPlace, PointerPlace>> ends;
  SteadyBytes variables;
  bool has_pointers_in_globals = false;
  bool grid_keeps_changing = false;
  /// Why the kernel cannot be wrapped; empty if it can.
  std::string wrap_obstacle;
  /// Null where the shape does not depend on the user's parameters, or they have no constraints.
  std::function<ShapeData(const ParameterValues&)> shape_for;
  std::function<bool(const ParameterValues&)> satisfies;
};

struct Offer {
  std::vector<std::string> values;  ///< to try beside the baseline's
  /// Why there are none. An axis that would be unsafe for the kernel must give one, since that is
  /// how it objects to the code of other user parameters.
  std::string note;
};

/// What a variant's values come to.
struct Variant {
  Recipe recipe;
  LaunchRule launch;
  std::int64_t waves = 0;  ///< bounds the grid once the build's occupancy is known; 0 for no bound
  Guard guard;
  ParameterValues parameters;
};

/// Where an axis takes effect.
enum class Stage : std::uint8_t {
  /// The recipe's options. A pin goes into the first compile, where `apply` gets no LaunchInfo.
  compiler,
  wrapper,
  passes,
  launch,  ///< it leaves the recipe alone
};

/// What an axis can do to a kernel's results.
enum class Effect : std::uint8_t {
  none,
  order,       ///< of threads or operations
  rounding,    ///< a relaxed flag
  assumption,  ///< it is right only under a guard
};

/// The baseline's value, for an axis on which that depends on the launch.
struct Settled {
  std::string value;
  std::string refusal;  ///< why the pin is ignored; empty if it is not
};

/// Each is defined in a file of axes/, and has a line in axes/list.cpp.
struct Axis {
  std::string_view name;   ///< as in -name=value
  std::string_view plain;  ///< the value that changes nothing
  std::string_view takes;  ///< for an error message
  std::string_view bare;   ///< the value of -name alone, if it may stand so
  Stage stage = Stage::compiler;
  Effect effect = Effect::none;
  bool on_request = false;  ///< it is an axis only where the user names it
  /// The one spelling of a value, or nothing for a bad one.
  std::optional<std::string> (*parse)(std::string_view text) = nullptr;
  Offer (*offer)(const LaunchInfo& launch_info) = nullptr;
  void (*apply)(const Axis& axis, const std::string& value, const LaunchInfo& launch_info,
                Variant& variant) = nullptr;

  // Most axes need none of the rest.

  /// Whether such a launch has the axis at all.
  bool (*applies)(const LaunchInfo& launch_info) = nullptr;
  /// Runs before any axis makes its offer, with the pin or null. It takes the place of `plain`.
  Settled (*settle)(const std::string* pin, LaunchInfo& launch_info) = nullptr;
  /// Why the kernel may be wrong under the shape with any value, and what to change; or empty.
  std::string (*objection)(const Traits& traits, const ShapeData& shape) = nullptr;
  /// Why what was offered for the baseline's code does not hold for other code; empty if it does.
  std::string (*difference)(const Traits& baseline, const Traits& other) = nullptr;
  /// Whether a variant that has changed the axis may be launched so.
  bool (*admits)(const Variant& variant, const Geometry& geometry) = nullptr;
  /// Whether the caller has allowed it to add sums in another order.
  bool (*may_reorder)(const LaunchInfo& launch_info) = nullptr;
  /// The name of an axis that has no effect beside this one, so that no variant changes both.
  std::string_view overrides;
  /// What "true" pins other axes to, unless the same flags name them.
  std::span<const std::pair<std::string_view, std::string_view>> implies;
  /// Its last offer is a list of all names, and any part of that is a value. For assumptions only.
  bool is_list = false;
  bool keeps_results = false;    ///< it is an assumption only for the sake of its speed
  bool is_ptxas_option = false;  ///< -Xptxas pins it too
  bool is_always_safe = false;   ///< its notes say only that it would gain nothing
  bool may_flush = false;        ///< denormals
  bool may_race =
      false;  ///< it changes which threads run together, so one check could pass by luck
  bool follows_maths = false;   ///< its best value moves when the maths flags shorten the code
  char factor_separator = 'x';  ///< the search orders values by the product of their numbers

  [[nodiscard]] bool compiles() const { return stage != Stage::launch; }
};

/// In the order of a log line, which is also the order in which they are applied.
[[nodiscard]] std::span<const Axis* const> all_axes();
[[nodiscard]] const Axis* find_axis(std::string_view name);

[[nodiscard]] std::optional<std::string> parse_switch(std::string_view text);
/// An integer from `least` to `most`, or the word.
[[nodiscard]] std::optional<std::string> parse_number_or(std::string_view word,
                                                         std::string_view text, std::int64_t least,
                                                         std::int64_t most);
/// Why no variant may assume anything that lets the compiler share or hoist products; or empty.
[[nodiscard]] std::string obstacle_to_assumptions(const LaunchInfo& launch_info);
/// Gives the variant one if it has none.
[[nodiscard]] Wrapper& wrapper_of(Variant& variant, const LaunchInfo& launch_info);
/// The baseline's launch under the variant's user parameters. Code that is built for its block or
/// its grid must put that in the guard.
[[nodiscard]] Geometry call_geometry(const Variant& variant, const LaunchInfo& launch_info);

}  // namespace hone

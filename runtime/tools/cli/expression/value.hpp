#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tools/cli/formats/input.hpp"

// The values of expressions, which are Python's. All that can fail throws FormatError.
namespace hone::cli::expr {

inline constexpr std::size_t max_length = 65536;  ///< characters in an expression
inline constexpr int max_depth = 32;
inline constexpr std::size_t max_items = 100'000;    ///< in one list or string
inline constexpr std::size_t max_steps = 1'000'000;  ///< for one evaluation

struct Value;
using List = std::vector<Value>;

/// Tuples and ranges are lists. A copy shares its text or items.
struct Value {
  enum class Kind : std::uint8_t { boolean, integer, real, string, list };

  Kind kind = Kind::integer;
  std::int64_t integer = 0;  ///< of a boolean too
  double real = 0;
  std::shared_ptr<const std::string> string;
  std::shared_ptr<const List> list;

  [[nodiscard]] bool is_integer() const { return kind <= Kind::integer; }
  [[nodiscard]] bool is_number() const { return kind <= Kind::real; }
};

[[nodiscard]] Value make_bool(bool value);
[[nodiscard]] Value make_integer(std::int64_t value);
[[nodiscard]] Value make_real(double value);
[[nodiscard]] Value make_string(std::string text);
[[nodiscard]] Value make_list(List items);

/// Counts the work of one evaluation, and ends it past `max_steps`.
class Steps {
 public:
  void take(std::size_t count = 1);
  /// Before a list or a string of that size is made.
  void make_room(std::uint64_t items);
  [[nodiscard]] std::size_t taken() const { return taken_; }

 private:
  std::size_t taken_ = 0;
};

[[nodiscard]] bool is_true(const Value& value);

/// These take numbers alone. `as_integer` takes no float, and `truncated` is int().
[[nodiscard]] std::int64_t as_integer(const Value& value);
[[nodiscard]] double as_real(const Value& value);
[[nodiscard]] std::int64_t truncated(const Value& value);

/// A list's items, or a string's characters.
[[nodiscard]] std::shared_ptr<const List> items_of(const Value& value, Steps& steps);

/// As str(), for all but a list.
[[nodiscard]] std::string to_text(const Value& value);
/// For a message: "3", "'half'" or "a list".
[[nodiscard]] std::string described(const Value& value);

}  // namespace hone::cli::expr

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "hone/export.hpp"

namespace hone {

/// A value of a user parameter: an integer, or source text such as a type's name.
class HONE_API ParameterValue {
 public:
  // NOLINTBEGIN(google-explicit-constructor): values are written as plain lists.
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  ParameterValue(Integer number) : ParameterValue(std::to_string(number)) {}
  ParameterValue(const char* text) : ParameterValue(std::string(text)) {}
  ParameterValue(std::string text);
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const std::string& text() const noexcept { return text_; }
  /// "true" and "false" count as 1 and 0.
  [[nodiscard]] bool is_integer() const noexcept { return is_integer_; }
  /// 0 if it is none.
  [[nodiscard]] std::int64_t integer() const noexcept { return integer_; }

 private:
  std::string text_;
  std::int64_t integer_ = 0;
  bool is_integer_ = false;
};

/// Something of the user's own to tune. Where the kernel's name holds `name`, as "matmul<TILE>"
/// does, the value goes there; otherwise the source sees it as a macro.
struct UserParameter {
  std::string name;
  std::vector<ParameterValue> values;  ///< the first is the baseline
};

/// One value for each user parameter.
class HONE_API ParameterValues {
 public:
  using Entry = std::pair<std::string, ParameterValue>;

  ParameterValues() = default;
  explicit ParameterValues(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  /// Throws ArgumentError if there is no such parameter, or its value is no integer.
  [[nodiscard]] std::int64_t operator[](std::string_view name) const;
  /// Throws ArgumentError if there is no such parameter.
  [[nodiscard]] const ParameterValue& at(std::string_view name) const;

  [[nodiscard]] const std::vector<Entry>& entries() const noexcept { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace hone

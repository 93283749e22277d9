#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/formats/input.hpp"

namespace hone::cli {

/// A place in a JSON document, which may be empty. A value of another type than is asked for is a
/// FormatError that names the place.
class Field {
 public:
  /// Takes what `decoded` does, with comments, and Python's NaN and Infinity as null.
  [[nodiscard]] static Field parse(std::string_view bytes);

  /// False if it is absent or null.
  explicit operator bool() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_list() const;

  [[nodiscard]] Field operator[](const std::string& key) const;
  /// These give none where it is empty.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<Field> items() const;

  /// A string's text, or a number, a boolean or a list of such values as JSON writes it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(const std::string& otherwise) const;
  /// Also from a string. Nothing if it is no number.
  [[nodiscard]] std::optional<double> number() const;

  /// Such as "KernelSpecification.Arguments[2].Size".
  [[nodiscard]] const std::string& path() const { return path_; }
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string path);

  std::shared_ptr<const nlohmann::json> value_;  // keeps the whole document
  std::string path_;
};

}  // namespace hone::cli

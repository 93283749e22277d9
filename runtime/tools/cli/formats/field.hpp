#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/formats/input.hpp"

namespace hone::cli {

/// A document is not JSON, or one of its values is missing or of another type than is asked for.
class JsonError : public FormatError {
 public:
  using FormatError::FormatError;
};

/// A place in a JSON document, which may be empty. Every error names the place.
class Field {
 public:
  /// Takes what `decoded` does, with comments, and Python's NaN and Infinity as null.
  [[nodiscard]] static Field parse(std::string_view bytes);
  /// Any number of documents, one after another, in strict JSON.
  [[nodiscard]] static std::vector<Field> parse_all(std::string_view bytes);

  /// False if it is absent or null.
  explicit operator bool() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_true() const;

  [[nodiscard]] Field operator[](const std::string& key) const;
  /// These give none where it is empty.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<Field> items() const;

  /// These take a value of just that type.
  [[nodiscard]] std::string string() const;
  [[nodiscard]] double real() const;

  /// A string's text, or a number, a boolean or a list of such values as JSON writes it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(const std::string& otherwise) const;
  /// Also from a string. Nothing if it is no number.
  [[nodiscard]] std::optional<double> number() const;

  /// Such as "KernelSpecification.Arguments[2].Size".
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Throws FormatError.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string path);

  void require(bool holds, const char* kind) const;
  [[nodiscard]] std::string about(const std::string& problem) const;

  std::shared_ptr<const nlohmann::json> value_;  // keeps the whole document
  std::string path_;
};

}  // namespace hone::cli

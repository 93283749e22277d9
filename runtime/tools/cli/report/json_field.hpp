#pragma once

#include <climits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hone/error.hpp"
#include "support/text.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {

using Json = nlohmann::json;

inline constexpr const char* advice =
    "; give what 'hone tune', 'hone cache show' or 'hone inspect' prints with --json";

/// A value with its path, for messages. A field that is absent is null.
class Field {
 public:
  Field(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] bool is_null() const { return value_->is_null(); }
  [[nodiscard]] bool is_true() const { return value_->is_boolean() && value_->get<bool>(); }

  Field operator[](const char* name) const {
    static const Json null;
    require(value_->is_object(), "an object");
    const auto found = value_->find(name);
    return {found == value_->end() ? null : *found, cat(path_, path_.empty() ? "" : ".", name)};
  }

  [[nodiscard]] std::vector<Field> items() const {
    require(value_->is_array() || is_null(), "an array");
    std::vector<Field> found;
    for (const Json& item : *value_) {
      found.emplace_back(item, cat(path_, '[', found.size(), ']'));
    }
    return found;
  }

  [[nodiscard]] std::string text() const {
    require(value_->is_string(), "text");
    return value_->get<std::string>();
  }
  [[nodiscard]] std::string text_or_empty() const { return is_null() ? "" : text(); }

  [[nodiscard]] std::optional<double> number(double most = 1e300) const {
    if (is_null()) {
      return std::nullopt;
    }
    require(value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (value < 0 || value > most) {
      refuse(value < 0 ? "is negative" : "is more than " + scientific(most));
    }
    return value;
  }
  [[nodiscard]] const Field& present() const {
    require(!is_null(), "given");
    return *this;
  }
  [[nodiscard]] int count() const { return static_cast<int>(number(INT_MAX).value_or(0)); }

  template <class Enum>
  [[nodiscard]] Enum one_up_to(Enum last) const {
    const std::string name = text();
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      if (name == to_string(static_cast<Enum>(i))) {
        return static_cast<Enum>(i);
      }
    }
    refuse(cat("is '", readable(shortened(name, 40)), "', which this hone does not know"));
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw Error(cat(path_.empty() ? "it" : path_, ' ', problem));
  }

 private:
  void require(bool holds, const char* kind) const {
    if (!holds) {
      refuse(cat(is_null() ? "is missing" : cat("must be ", kind), advice));
    }
  }

  const Json* value_;
  std::string path_;
};

}  // namespace hone::cli::reporting

#include "hone/parameters.hpp"

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {

ParameterValue::ParameterValue(std::string text) : text_(std::move(text)) {
  const auto number = text_ == "true" ? 1 : text_ == "false" ? 0 : parse_integer(text_);
  is_integer_ = number.has_value();
  integer_ = number.value_or(0);
}

const ParameterValue& ParameterValues::at(std::string_view name) const {
  for (const auto& [known, value] : entries_) {
    if (known == name) {
      return value;
    }
  }
  throw ArgumentError(cat("the kernel has no user parameter '", name,
                          "'; declare it in KernelOptions::parameters"));
}

std::int64_t ParameterValues::operator[](std::string_view name) const {
  const ParameterValue& value = at(name);
  if (!value.is_integer()) {
    throw ArgumentError(cat(name, " is '", value.text(), "', which is no integer; use at()"));
  }
  return value.integer();
}

}  // namespace hone

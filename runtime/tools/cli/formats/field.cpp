#include "tools/cli/formats/field.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/text.hpp"

namespace hone::cli {
namespace {

using Json = nlohmann::json;

/// Python writes these words for floats, though JSON has none of them.
std::string with_nulls(std::string_view text) {
  std::string plain;
  std::size_t copied = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') {
      ++at;
    } else if (c == '"' || c == '\n') {
      is_quoted = c == '"' && !is_quoted;
    } else if (!is_quoted && at >= copied && (c == 'N' || c == 'I' || c == '-')) {
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (text.substr(at).starts_with(word)) {
          plain.append(text, copied, at - copied).append("null");
          copied = at + word.size();
        }
      }
    }
  }
  return plain.append(text, copied);
}

}  // namespace

Field::Field(std::shared_ptr<const Json> value, std::string path)
    : value_(std::move(value)), path_(std::move(path)) {}

Field Field::parse(std::string_view bytes) {
  try {
    const std::string text = with_nulls(decoded(bytes));
    return {std::make_shared<const Json>(Json::parse(text, nullptr, true, true)), ""};
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw FormatError(cat("it is not JSON:", message.substr(message.find(']') + 1, 300)));
  }
}

Field::operator bool() const { return value_ && !value_->is_null(); }
bool Field::is_string() const { return value_ && value_->is_string(); }
bool Field::is_list() const { return value_ && value_->is_array(); }

Field Field::operator[](const std::string& key) const {
  if (*this && !value_->is_object()) {
    refuse("must be an object");
  }
  const bool has_it = *this && value_->contains(key);
  return {{value_, has_it ? &value_->at(key) : nullptr},
          path_.empty() ? key : cat(path_, '.', key)};
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> keys;
  if (*this) {
    if (!value_->is_object()) {
      refuse("must be an object");
    }
    for (const auto& entry : value_->items()) {
      keys.push_back(entry.key());
    }
  }
  return keys;
}

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  if (*this) {
    if (!is_list()) {
      refuse("must be a list");
    }
    for (const Json& item : *value_) {
      items.push_back({{value_, &item}, cat(path_, '[', items.size(), ']')});
    }
  }
  return items;
}

std::string Field::text() const {
  if (!*this) {
    refuse("is missing");
  }
  if (value_->is_object() || std::any_of(value_->begin(), value_->end(),
                                         [](const Json& item) { return item.is_structured(); })) {
    refuse("must be a string or a number");
  }
  return is_string() ? value_->get<std::string>() : value_->dump();
}

std::string Field::text_or(const std::string& otherwise) const {
  return *this ? text() : otherwise;
}

std::optional<double> Field::number() const {
  if (value_ && value_->is_number()) {
    return value_->get<double>();
  }
  return is_string() ? parse_real(trim(text())) : std::nullopt;
}

void Field::refuse(const std::string& problem) const {
  throw FormatError(cat(path_.empty() ? "it" : path_, ' ', problem));
}

}  // namespace hone::cli

#include "tools/cli/formats/field.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "support/text.hpp"

namespace hone::cli {
namespace {

using Document = nlohmann::json;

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

[[noreturn]] void refuse_syntax(const Document::exception& error) {
  const std::string_view message = error.what();
  throw JsonError(cat("it is not valid JSON:", message.substr(message.find(']') + 1, 300)));
}

}  // namespace

Field::Field(std::shared_ptr<const Document> value, std::string path)
    : value_(std::move(value)), path_(std::move(path)) {}

// Both read from a stream, since the parser is compiled anew for each kind of input.
Field Field::parse(std::string_view bytes) {
  std::istringstream stream(with_nulls(decoded(bytes)));
  try {
    return {std::make_shared<const Document>(Document::parse(stream, nullptr, true, true)), ""};
  } catch (const Document::exception& error) {
    refuse_syntax(error);
  }
}

std::vector<Field> Field::parse_all(std::string_view bytes) {
  std::istringstream stream(as_utf8(bytes));
  std::vector<Field> roots;
  try {
    while (!(stream >> std::ws).eof()) {
      const auto document = std::make_shared<Document>();
      stream >> *document;
      roots.push_back({document, ""});
    }
  } catch (const Document::exception& error) {
    refuse_syntax(error);
  }
  return roots;
}

Field::operator bool() const { return value_ && !value_->is_null(); }
bool Field::is_string() const { return value_ && value_->is_string(); }
bool Field::is_list() const { return value_ && value_->is_array(); }
bool Field::is_true() const { return value_ && value_->is_boolean() && value_->get<bool>(); }

Field Field::operator[](const std::string& key) const {
  require(!*this || value_->is_object(), "an object");
  const bool has_it = *this && value_->contains(key);
  return {{value_, has_it ? &value_->at(key) : nullptr},
          path_.empty() ? key : cat(path_, '.', key)};
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> keys;
  if (*this) {
    require(value_->is_object(), "an object");
    for (const auto& entry : value_->items()) {
      keys.push_back(entry.key());
    }
  }
  return keys;
}

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  if (*this) {
    require(is_list(), "a list");
    for (const Document& item : *value_) {
      items.push_back({{value_, &item}, cat(path_, '[', items.size(), ']')});
    }
  }
  return items;
}

std::string Field::string() const {
  require(is_string(), "text");
  return value_->get<std::string>();
}

double Field::real() const {
  require(value_ && value_->is_number(), "a number");
  return value_->get<double>();
}

std::string Field::text() const {
  require(*this && !value_->is_object() &&
              std::none_of(value_->begin(), value_->end(),
                           [](const Document& item) { return item.is_structured(); }),
          "a string or a number");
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

void Field::refuse(const std::string& problem) const { throw FormatError(about(problem)); }

void Field::require(bool holds, const char* kind) const {
  if (!holds) {
    throw JsonError(about(*this ? cat("must be ", kind) : "is missing"));
  }
}

std::string Field::about(const std::string& problem) const {
  return cat(path_.empty() ? "it" : path_, ' ', problem);
}

}  // namespace hone::cli

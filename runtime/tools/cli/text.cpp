#include "tools/cli/text.hpp"

#include <algorithm>
#include <iterator>

namespace hone::cli {

std::vector<std::string> split(std::string_view text, char separator) {
  const std::vector<std::string_view> parts = hone::split(text, separator);
  return {parts.begin(), parts.end()};
}

std::vector<std::string> split_outside(std::string_view text, std::string_view brackets) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    if (const std::size_t bracket = brackets.find(c); bracket != std::string_view::npos) {
      depth = bracket % 2 == 0 ? depth + 1 : std::max(depth - 1, 0);
    }
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::string listed(std::vector<std::string> parts) {
  if (parts.size() < 2) {
    return join(parts, "");
  }
  const std::string last = parts.back();
  parts.pop_back();
  return join(parts, ", ") + " and " + last;
}

std::string percent(double fraction) { return fixed(100 * fraction, 0) + "%"; }

std::string declaration(const Parameter& parameter) {
  return parameter.name.empty() ? parameter.type : parameter.type + " " + parameter.name;
}

std::string signature_text(const std::string& kernel, const std::vector<Parameter>& parameters) {
  std::vector<std::string> declarations;
  std::ranges::transform(parameters, std::back_inserter(declarations), declaration);
  return kernel + "(" + join(declarations, ", ") + ")";
}

std::string signature_lines(const std::string& kernel, const std::vector<Parameter>& parameters) {
  std::vector<std::string> pieces(std::max<std::size_t>(parameters.size(), 1));
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    pieces[i] = declaration(parameters[i]) + (i + 1 < parameters.size() ? "," : "");
  }
  pieces.front().insert(0, kernel + "(");
  pieces.back() += ')';
  return fill_lines(pieces, "    ");
}

}  // namespace hone::cli

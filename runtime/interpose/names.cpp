#include "interpose/names.hpp"

#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// The name, and the parameters with their brackets. An extern "C" symbol has none.
std::pair<std::string, std::string> split_declaration(std::string_view symbol) {
  std::string name = source_name(symbol);
  name.erase(0, name.starts_with("void ") ? 5 : 0);
  int depth = 0;
  for (std::size_t at = name.ends_with(')') ? name.size() : 0; at-- != 0;) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) {
      return {name.substr(0, at), name.substr(at)};
    }
  }
  return {name, ""};
}

}  // namespace

std::string kernel_name(std::string_view symbol) { return split_declaration(symbol).first; }

std::string overload_name(std::string_view symbol) {
  const auto [name, parameters] = split_declaration(symbol);
  return parameters.empty() ? name : cat("(void(*)", parameters, ')', name);
}

}  // namespace hone

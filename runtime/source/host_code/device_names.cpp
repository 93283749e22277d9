#include "source/host_code/device_names.hpp"

#include <utility>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {

void DeviceNames::add_device_code(std::string_view text) { pending_.push_back(text); }

void DeviceNames::add_definition(const std::vector<std::string_view>& names,
                                 std::string_view text) {
  for (const std::string_view name : names) {
    defined_by_[name].push_back(definitions_.size());
  }
  definitions_.push_back(text);
}

void DeviceNames::close() {
  while (!pending_.empty()) {
    const std::string_view text = pending_.back();
    pending_.pop_back();
    read(text);
  }
}

void DeviceNames::read(std::string_view text) {
  int depth = 0;  // of brackets, since the word that began a probe
  bool is_probing = false;
  bool is_requirement = false;  // its braces follow its parameters
  bool is_dependent_type = false;
  std::string_view last;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = text.substr(at, end_of_token(text, at) - at);
    at += token.size();
    if (is_space(token[0])) {
      continue;
    }
    if (is_word_character(token[0])) {
      if (const auto found = defined_by_.find(token);
          used_.insert(token).second && found != defined_by_.end()) {
        for (const std::size_t index : found->second) {
          pending_.push_back(std::exchange(definitions_[index], {}));
        }
      }
      if (is_probing || (is_dependent_type && last == ":")) {
        probed_.insert(token);
      }
      is_requirement = is_requirement || token == "requires";
      is_probing = is_probing || is_requirement || token == "decltype" || token == "sizeof";
      is_dependent_type = is_dependent_type || token == "typename";
    } else if (is_probing) {
      depth += token == "(" || token == "{" ? 1 : token == ")" || token == "}" ? -1 : 0;
      if (depth <= 0 && (token == "}" || token == ";" || (token == ")" && !is_requirement))) {
        depth = 0;
        is_probing = is_requirement = false;
      }
    }
    is_dependent_type = is_dependent_type && token != ";" && token != "{";
    last = token;
  }
}

}  // namespace hone

#include "source/host_code/macro_kinds.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "source/tokens.hpp"

namespace hone {
namespace {

using Users = std::unordered_map<std::string_view, std::vector<std::string_view>>;

Words with_users(Words words, const Users& users) {
  std::vector<std::string_view> pending(words.begin(), words.end());
  while (!pending.empty()) {
    const auto found = users.find(pending.back());
    pending.pop_back();
    if (found != users.end()) {
      std::ranges::copy_if(found->second, std::back_inserter(pending),
                           [&](std::string_view user) { return words.insert(user).second; });
    }
  }
  return words;
}

}  // namespace

MacroKinds classify_macros(const std::vector<std::string_view>& definitions) {
  MacroKinds kinds;
  Users users;
  for (const std::string_view definition : definitions) {
    const auto words = words_of(definition);
    if (words.empty()) {
      continue;
    }
    kinds.all.insert(words[0]);
    if (definition.find_first_of(";{}") != std::string_view::npos) {
      kinds.statements.insert(words[0]);
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
      users[words[i]].push_back(words[0]);
    }
  }
  kinds.device =
      with_users({"__device__", "__global__", "__constant__", "__shared__", "__managed__"}, users);
  kinds.statements = with_users(std::move(kinds.statements), users);
  kinds.types = with_users({"struct", "class", "union", "enum", "namespace", "typedef", "using",
                            "constexpr", "static_assert"},
                           users);
  kinds.constants = with_users({"constexpr", "consteval"}, users);
  kinds.pragmas = with_users({"_Pragma"}, users);
  return kinds;
}

}  // namespace hone

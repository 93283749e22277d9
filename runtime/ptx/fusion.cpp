#include "ptx/fusion.hpp"

#include <set>

#include "ptx/quotients.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

bool is_unrounded(const Instruction& instruction, std::initializer_list<std::string_view> kinds) {
  return is_one_of(instruction.operation(), kinds) && contains(instruction.opcode, "f") &&
         !contains(instruction.opcode, ".r");
}

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> fix_unfused_products(Body& body) {
  std::map<std::string, std::size_t, std::less<>> products;  // by the registers that hold them
  std::set<std::size_t> unfused;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::size_t last_quotient = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const auto* const user = std::get_if<Instruction>(&body[at]);
    if (user == nullptr || user->operands.empty()) {
      continue;
    }
    std::optional<std::size_t> result;
    for (const std::string_view name : user->names_read()) {
      const auto product = products.find(name);
      if (product == products.end()) {
        continue;
      }
      if (is_one_of(user->operation(), {"mov", "neg"})) {
        result = product->second;
      } else if (is_unrounded(*user, {"add", "sub"}) && last_quotient <= product->second) {
        pairs.emplace_back(product->second, at);
      } else {
        unfused.insert(product->second);
      }
    }
    last_quotient = is_precise_quotient(*user) ? at : last_quotient;
    result = is_unrounded(*user, {"mul"}) ? at : result;
    if (result) {
      products[user->operands[0].text] = *result;
    } else if (user->has_result()) {
      products.erase(user->operands[0].text);
    }
  }
  for (const std::size_t at : unfused) {
    std::get<Instruction>(body[at]).opcode.insert(3, ".rn");
  }
  std::erase_if(pairs, [&](const auto& pair) { return unfused.contains(pair.first); });
  return pairs;
}

}  // namespace hone::ptx

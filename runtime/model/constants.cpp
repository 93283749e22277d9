#include "model/constants.hpp"

#include "model/foldable.hpp"
#include "support/hash.hpp"

namespace hone {

std::vector<Constant> steady_among(const std::vector<Constant>& constants,
                                   const SteadyBytes& steady) {
  std::vector<Constant> found;
  for (Constant constant : constants) {
    const auto variable = steady.find(constant.variable);
    const std::uint64_t end = std::uint64_t{constant.offset} + constant.size;
    bool is_steady = variable != steady.end() && end <= variable->second.size();
    constant.bits = 0;
    for (std::uint64_t at = end; is_steady && at-- > constant.offset;) {
      const std::optional<std::uint8_t> byte = variable->second[at];
      is_steady = byte.has_value();
      constant.bits = constant.bits << 8U | byte.value_or(0);
    }
    if (is_steady) {
      found.push_back(std::move(constant));
    }
  }
  return found;
}

std::string name_of(const Constant& constant) {
  const std::string name = constant.variable.substr(constant.variable.rfind(':') + 1);
  return constant.is_whole ? name : member_name(name, constant.offset);
}

std::int64_t variable_key(const std::string& name) {
  return std::stoll(hash_of(name).substr(0, 15), nullptr, 16);
}

PassStep folding_of_constants(const std::vector<Constant>& constants) {
  PassStep step{"fold-constants", {}};
  for (const Constant& constant : constants) {
    step.arguments.insert(step.arguments.end(),
                          {variable_key(constant.variable), constant.offset, constant.size,
                           static_cast<std::int64_t>(constant.bits)});
  }
  return step;
}

}  // namespace hone

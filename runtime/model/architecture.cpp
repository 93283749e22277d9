#include "model/architecture.hpp"

#include <array>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {

int parse_capability(std::string_view name) {
  std::string digits(name.substr(name.starts_with("sm_")        ? 3
                                 : name.starts_with("compute_") ? 8
                                                                : 0));
  std::erase(digits, '.');
  if (digits.ends_with('a') || digits.ends_with('f')) {
    digits.pop_back();
  }
  const auto capability = parse_integer(digits);
  if (!capability || *capability < 10 || *capability > 999) {
    throw SettingError(cat("'", name, "' is not an architecture such as sm_80 or sm_90a"));
  }
  return static_cast<int>(*capability);
}

Architecture known_architecture(int capability) {
  struct Limits {
    int from;
    int threads;
    std::size_t shared_kib;
  };
  constexpr std::array<Limits, 17> table{{{0, 2048, 64},
                                          {52, 2048, 96},
                                          {53, 2048, 64},
                                          {61, 2048, 96},
                                          {62, 2048, 64},
                                          {70, 2048, 96},
                                          {75, 1024, 64},
                                          {80, 2048, 164},
                                          {86, 1536, 100},
                                          {87, 1536, 164},
                                          {88, 1536, 100},
                                          {90, 2048, 228},
                                          {100, 2048, 228},
                                          {101, 1536, 228},
                                          {103, 2048, 228},
                                          {110, 1536, 228},
                                          {120, 1536, 100}}};
  Limits limits = table.front();
  for (const Limits& row : table) {
    limits = row.from <= capability ? row : limits;
  }
  const std::size_t shared = limits.shared_kib * 1024;
  const std::size_t reserved = capability >= 80 ? 1024 : 0;
  const std::size_t per_block = capability >= 70 ? shared - reserved : std::size_t{48} * 1024;
  return {capability, limits.threads, shared, per_block, reserved};
}

}  // namespace hone

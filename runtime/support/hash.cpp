#include "support/hash.hpp"

#include <spdlog/fmt/fmt.h>
#include <xxhash.h>

namespace hone {

std::string hash_of(std::string_view data) {
  const XXH128_hash_t hash = XXH3_128bits(data.data(), data.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace hone

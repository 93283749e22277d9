#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/contents.hpp"
#include "hone/program.hpp"

namespace hone::cli {

struct Global {
  std::string name;
  Contents contents;
};

/// Each word is NAME=VALUE, for a variable of `file`. Needs no GPU.
[[nodiscard]] std::vector<Global> parse_globals(const std::vector<std::string>& words,
                                                const std::string& file, const Options& options);

void set_globals(const Program& program, std::vector<Global> globals, std::uint64_t seed);

}  // namespace hone::cli

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/program.hpp"
#include "tools/cli/arguments/contents.hpp"

namespace hone::cli {

struct Global {
  std::string name;
  Contents contents;
};

/// What `hone tune` compiles, since a variable's type may depend on all of it.
struct TunedSource {
  std::string file;
  Options options;
  std::string kernel;
  std::vector<UserParameter> parameters;
};

/// Each word is NAME=VALUE, for a variable of the file as the baseline has it. Needs no GPU.
[[nodiscard]] std::vector<Global> parse_globals(const std::vector<std::string>& words,
                                                const TunedSource& tuned);

void set_globals(const Program& program, std::vector<Global> globals, std::uint64_t seed);

}  // namespace hone::cli

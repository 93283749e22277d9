#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/launcher/arguments.hpp"

namespace hone::launcher {

struct Unit {
  std::string source;
  std::filesystem::path object;
  bool is_cuda = false;
};

/// One run of nvcc.
struct Step {
  Words words;
  /// What it compiles, and where it leaves their PTX.
  std::vector<Unit> units;
  std::filesystem::path kept;
  /// The words lack -arch=native, for which nvcc would start the driver once more.
  bool lacks_native = false;
};

/// The runs of nvcc that do what the command does, with each object and its PTX there to be seen
/// before anything links it. Nothing if the command must go to nvcc unchanged.
[[nodiscard]] std::optional<std::vector<Step>> plan(const Arguments& arguments,
                                                    const std::filesystem::path& scratch);

/// What stands for -arch=native once a step has compiled for these virtual architectures.
[[nodiscard]] Words native_words(const std::set<std::string>& architectures);

[[nodiscard]] bool only_compiles(const Arguments& arguments);

}  // namespace hone::launcher

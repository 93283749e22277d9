#include "tools/launcher/entry.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <string>

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::launcher {
namespace {

std::string launcher_path() {
  link_map* library = nullptr;
  if (void* const handle = dlopen("libhone.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  }
  std::error_code ignored;
  const auto path = std::filesystem::canonical(library != nullptr ? library->l_name : "", ignored);
  return path.parent_path() / "hone/hone-nvcc";
}

}  // namespace

bool names_compiler(std::string_view word) {
  const std::string path(word);
  if (contains(word, "/")) {
    return matches_glob("*/nvcc", word) || (is_file(path) && access(path.c_str(), X_OK) == 0);
  }
  // Not just any program on the PATH, which a mistyped command would then run.
  constexpr std::array patterns{"nvcc*", "*ccache", "*cc", "*cc-*", "*++*", "*clang*", "mpicxx"};
  return !word.starts_with('-') &&
         std::ranges::any_of(patterns, [&](auto pattern) { return matches_glob(pattern, word); });
}

int hand_over(char** argv) {
  const std::string launcher = launcher_path();
  execv(launcher.c_str(), argv);
  const std::string reason = system_error_text();
  std::cerr << cat("hone: this build stays plain: cannot start ", launcher, ": ", reason, '\n');
  execvp(argv[1], argv + 1);
  const std::string second_reason = system_error_text();
  std::cerr << cat("hone: cannot start ", argv[1], ": ", second_reason, '\n');
  return 127;
}

}  // namespace hone::launcher

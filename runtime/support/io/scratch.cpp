#include "support/io/scratch.hpp"

#include <sys/stat.h>

#include <random>

#include "hone/error.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone {

std::string fresh_scratch_path() {
  std::random_device random;
  return cat(temporary_directory(), "/hone-",
             Hasher().add(random()).add(random()).add(random()).digest());
}

void remove_scratch(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!path.empty()) {
    remove_all(path, ignored);
  }
}

Scratch::Scratch(const std::string& path) : path_(path.empty() ? fresh_scratch_path() : path) {
  if (mkdir(path_.c_str(), 0700) != 0) {
    const std::string reason = system_error_text();
    throw Error(cat("cannot make ", path_.string(), ": ", reason,
                    ". Set TMPDIR to a directory that can be written"));
  }
}

}  // namespace hone

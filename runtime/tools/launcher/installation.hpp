#pragma once

#include <filesystem>

namespace hone::launcher {

/// Where the parts of this hone are.
struct Installation {
  std::filesystem::path launcher;

  [[nodiscard]] std::filesystem::path stub() const {
    return launcher.parent_path() / "hone-stub.a";
  }
  [[nodiscard]] std::filesystem::path library() const {
    return launcher.parent_path().parent_path() / "libhone.so.1";
  }
};

}  // namespace hone::launcher

#pragma once

#include <string>

namespace hone {

/// What the environment says to `hone nvcc`.
struct BuildVariables {
  bool embeds = false;          ///< HONE_EMBED
  std::string prepended_flags;  ///< NVCC_PREPEND_FLAGS
  std::string appended_flags;   ///< NVCC_APPEND_FLAGS
  std::string path;
  std::string ccache_prefix;
  std::string ccache_namespace;
  bool is_under_ccache = false;
};

[[nodiscard]] BuildVariables build_variables();

}  // namespace hone

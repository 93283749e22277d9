#include "support/build_variables.hpp"

#include <cstdlib>

#include "support/text.hpp"

namespace hone {

BuildVariables build_variables() {
  const auto text = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  const std::string embed = lowercase(trim(text("HONE_EMBED")));
  return {.embeds = embed == "1" || embed == "on" || embed == "true" || embed == "yes",
          .prepended_flags = text("NVCC_PREPEND_FLAGS"),
          .appended_flags = text("NVCC_APPEND_FLAGS"),
          .path = text("PATH"),
          .ccache_prefix = text("CCACHE_PREFIX"),
          .ccache_namespace = text("CCACHE_NAMESPACE"),
          // ccache sets it for the compiler that it runs.
          .is_under_ccache = !text("CCACHE_DISABLE").empty()};
}

}  // namespace hone

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace hone {

/// Of a file and its headers together.
inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20U;

struct SourceOrigin {
  std::string path;
  std::string text;
  bool is_file = false;  ///< then its directory is searched first for "quoted" headers
  std::map<std::string, std::string> headers;
  /// Gathered when the application was built. It takes the place of the text and the headers.
  std::optional<Source> embedded;
};

/// Throws CompileError if it cannot be read.
[[nodiscard]] SourceOrigin origin_of_file(const std::string& path,
                                          const std::map<std::string, std::string>& headers = {});

/// Reads every header of the user's that the text may include, whatever the #if lines say. Of
/// `options` it heeds -I, -isystem, -include and -D. Headers that it does not find are left to
/// NVRTC. Throws CompileError past max_source_bytes.
[[nodiscard]] Source gather_source(const SourceOrigin& origin,
                                   const std::vector<std::string>& options);

/// Whether gather_source() stands in for this option, so that NVRTC must not get it.
[[nodiscard]] bool is_gathered_option(const std::string& option);

}  // namespace hone

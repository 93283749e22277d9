#include "compile/fallback.hpp"

#include <algorithm>

#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone {

std::string first_error(const std::string& messages) {
  for (const std::string_view line : split(messages, '\n')) {
    if (contains(line, " error") || line.starts_with("error")) {
      return std::string(line);
    }
  }
  return messages;
}

Fallback make_fallback(const std::string& nvrtc_messages, const std::vector<std::string>& headers) {
  Fallback fallback{first_error(nvrtc_messages)};
  for (const std::string& path : headers) {
    fallback.headers.emplace_back(path, hash_of(read_file(path).value_or("")));
  }
  return fallback;
}

bool is_stale(const Fallback& fallback) {
  return std::ranges::any_of(fallback.headers, [](const auto& header) {
    const auto text = read_file(header.first);
    return text && hash_of(*text) != header.second;
  });
}

Source for_nvcc(Source source, const Fallback& fallback) {
  Hasher hasher;
  hasher.add("nvcc").add(source.hash);
  for (const auto& [path, hash] : fallback.headers) {
    hasher.add(hash);
  }
  for (const std::string& variable : nvcc_variables()) {
    hasher.add(variable);
  }
  source.hash = hasher.digest();
  source.needs_nvcc = true;
  return source;
}

}  // namespace hone

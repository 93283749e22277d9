#include "tools/launcher/kept_ptx.hpp"

#include <algorithm>
#include <utility>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::launcher {
namespace {

/// With one architecture, the file's name does not say which.
std::string virtual_architecture(std::string_view ptx) {
  constexpr std::string_view directive = "\n.target sm_";
  const std::size_t start = ptx.find(directive);
  if (start == std::string_view::npos) {
    return "";
  }
  const std::string_view rest = ptx.substr(start + directive.size());
  return cat("compute_", rest.substr(0, rest.find_first_of(", \t\r\n")));
}

}  // namespace

KeptPtx::KeptPtx(std::filesystem::path directory)
    : directory_(std::move(directory)), before_(list()) {}

KeptPtx::Times KeptPtx::list() const {
  Times times;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory_, ignored)) {
    if (entry.path().extension() == ".ptx") {
      times[entry.path()] = entry.last_write_time(ignored);
    }
  }
  return times;
}

std::vector<UnitPtx> KeptPtx::read(const std::filesystem::path& source) const {
  const std::string stem = source.stem();
  std::vector<UnitPtx> found;
  for (const auto& [path, time] : list()) {
    const std::string name = path.stem();
    const auto earlier = before_.find(path);
    if ((name != stem && !name.starts_with(stem + ".compute_")) ||
        (earlier != before_.end() && earlier->second == time)) {
      continue;
    }
    std::string text = read_file(path).value_or("");
    std::string arch = virtual_architecture(text);
    if (arch.empty()) {
      throw Error(cat("cannot read the target of ", path.native()));
    }
    if (std::ranges::find(found, arch, &UnitPtx::arch) == found.end()) {
      found.push_back({std::move(arch), std::move(text)});
    }
  }
  if (found.empty()) {
    throw Error(cat("nvcc left no PTX in ", directory_.native()));
  }
  std::ranges::sort(found, {}, &UnitPtx::arch);
  return found;
}

}  // namespace hone::launcher

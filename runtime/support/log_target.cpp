#include "support/log_target.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {

bool is_spoiled_by_a_log(const std::string& path) {
  constexpr std::array extensions{".c",   ".cc",  ".cmake", ".cpp", ".csv", ".cu",   ".cuh",
                                  ".cxx", ".f90", ".h",     ".hh",  ".hpp", ".html", ".hxx",
                                  ".inc", ".inl", ".md",    ".ptx", ".py",  ".sh"};
  constexpr std::array starts{"\177ELF", "\223NUMPY", "hone export ", "hone cache "};
  const std::string start = is_file(path) ? read_start(path).value_or("") : "";
  const std::string_view line = std::string_view(start).substr(0, start.find('\n'));
  const bool is_a_log =
      matches_glob("2*-*-* *:*:* hone: *", line) || line.starts_with(R"({"schema":1,"time":)");
  if (start.empty() || is_a_log) {
    return false;
  }
  std::error_code ignored;
  const std::string extension =
      lowercase(std::filesystem::canonical(path, ignored).extension().string());
  // A log in JSON has a whole object on each line.
  return (extension == ".json" && !trim(line).ends_with('}')) ||
         std::ranges::count(extensions, extension) > 0 ||
         std::ranges::any_of(starts, [&](const char* magic) { return start.starts_with(magic); });
}

}  // namespace hone

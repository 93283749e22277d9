#include "source/std_headers/thrust_complex.hpp"

#include <algorithm>

#include "source/lexing.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::standard {
namespace {

constexpr std::int64_t oldest_thrust = 300000;

std::int64_t thrust_version(const std::string& folder) {
  constexpr std::string_view macro = "THRUST_VERSION ";
  const std::string clean = blank_comments(read_file(folder + "version.h").value_or(""));
  for (const std::string_view line : split(clean, '\n')) {
    if (const auto rest = directive(line, "define"); rest && rest->starts_with(macro)) {
      return parse_integer(trim(rest->substr(macro.size()))).value_or(0);
    }
  }
  return 0;
}

/// They are the stream operators and the conversion to std::complex.
std::string annotate_host_functions(const std::string& clean) {
  std::string text;
  for (const std::string_view line : split(clean, '\n')) {
    const bool is_host =
        trim(line).starts_with("_CCCL_HOST ") || trim(line).starts_with("std::basic_");
    text += cat(is_host ? "__device__ " : "", line, '\n');
  }
  return text;
}

}  // namespace

std::optional<ThrustComplex> find_thrust_complex(const std::vector<std::string>& include_dirs) {
  const auto directory = std::ranges::find_if(
      include_dirs, [](const std::string& some) { return is_file(some + "/thrust/complex.h"); });
  if (directory == include_dirs.end() || thrust_version(*directory + "/thrust/") < oldest_thrust) {
    return std::nullopt;
  }
  const auto code_of = [](const std::string& path) {
    return blank_comments(read_file(path).value_or(""));
  };
  ThrustComplex thrust{.all_code = code_of(*directory + "/thrust/complex.h")};
  thrust.header = cat("namespace std { template <class, class> class basic_istream; ",
                      "template <class, class> class basic_ostream; }\n#line 1\n",
                      annotate_host_functions(thrust.all_code));
  for (const std::string& path : find_paths(*directory + "/thrust/detail/complex/*")) {
    thrust.all_code += code_of(path);
  }
  return thrust;
}

}  // namespace hone::standard

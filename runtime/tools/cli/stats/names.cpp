#include "tools/cli/stats/names.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli {
namespace {

constexpr std::size_t longest_name = 48;

/// "a::b<c::d>" gives "b<d>". A scope such as "f()::" stays, since it tells lambdas apart.
std::string without_scopes(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (rest.size() > 2 && rest.starts_with("::") && is_word_character(rest[2]) &&
        !result.empty() && is_word_character(result.back())) {
      while (!result.empty() && is_word_character(result.back())) {
        result.pop_back();
      }
      ++i;
    } else {
      result += name[i];
    }
  }
  return result;
}

/// The end stays because a library's kernel has the user's functor there.
std::string without_middle(const std::string& name) {
  std::size_t end = name.size() - longest_name / 2;
  while (static_cast<unsigned char>(name[end]) >> 6U == 2) {
    ++end;
  }
  return reporting::shortened(name, longest_name / 2 - 1) + name.substr(end);
}

std::string file_name_of(const KernelStats& kernel) {
  return one_line(std::filesystem::path(kernel.source).filename().string());
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : reporting::readable(text)) {
    line += c == '\n' ? "␊" : c == '\t' ? "␉" : cat(c);
  }
  return line;
}

std::string short_name(std::string_view kernel) {
  std::string name = one_line(kernel);
  if (name.size() > longest_name) {
    name = without_scopes(name);
  }
  return name.size() > longest_name ? without_middle(name) : name;
}

std::vector<std::string> distinct_names(const std::vector<KernelStats>& kernels) {
  using NameAndDevice = std::pair<std::string, std::string>;
  std::vector<std::string> names;
  std::map<NameAndDevice, std::set<std::string>> files;
  for (const KernelStats& kernel : kernels) {
    names.push_back(short_name(kernel.kernel));
    files[{names.back(), kernel.device}].insert(file_name_of(kernel));
  }
  std::map<NameAndDevice, int> counts;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (files[{names[i], kernels[i].device}].size() > 1 && !kernels[i].source.empty()) {
      names[i] += cat(" in ", file_name_of(kernels[i]));
    }
    if (const int count = ++counts[{names[i], kernels[i].device}]; count > 1) {
      names[i] += cat(" #", count);
    }
  }
  return names;
}

}  // namespace hone::cli

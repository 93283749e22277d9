#include "tools/launcher/description.hpp"

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::launcher {
namespace {

/// A ".." stays, since it may follow a link.
std::string from(const std::filesystem::path& directory, const std::string& path) {
  std::filesystem::path whole;
  for (const auto& part : directory / path) {
    if (part != "." && !part.empty()) {
      whole /= part;
    }
  }
  return whole;
}

std::string anchor(const Argument& argument, const std::string& item,
                   const std::filesystem::path& directory) {
  if (argument.name == "compiler-options" && item.starts_with("-I") && item.size() > 2) {
    return "-I" + from(directory, item.substr(2));
  }
  if (argument.takes != Takes::path && argument.takes != Takes::paths) {
    return item;
  }
  // These may be names to search for: a header among the directories, a program on the PATH.
  std::error_code ignored;
  const bool is_name = argument.name == "pre-include"
                           ? !is_file(directory / item)
                           : argument.takes == Takes::path && !contains(item, "/") &&
                                 !is_directory(directory / item, ignored);
  return is_name ? item : from(directory, item);
}

}  // namespace

NvccCompile describe(const Arguments& arguments, const std::string& source,
                     const std::filesystem::path& directory) {
  NvccCompile compile{.path = from(directory, source)};
  for (const Argument& argument : arguments) {
    if (argument.role != Role::setting) {
      continue;
    }
    for (const std::string& item : items(argument)) {
      compile.options.push_back(
          item.empty() ? cat("--", argument.name)
                       : cat("--", argument.name, '=', anchor(argument, item, directory)));
    }
  }
  return compile;
}

}  // namespace hone::launcher

#include "tools/launcher/ccache.hpp"

#include <algorithm>
#include <utility>

#include "support/build_info.hpp"
#include "support/hash.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "tools/launcher/children.hpp"

namespace hone::launcher {
namespace {

// Every ccache hashes an option, and nvcc ignores this one when ccache has it preprocess.
constexpr std::string_view mark = "--archive-options=hone-";

}  // namespace

int become_ccache(Words command, const BuildVariables& variables,
                  const Installation& installation) {
  // ccache knows nothing of nvcc's variables, and the index depends on them.
  command.push_back(cat(mark, Hasher()
                                  .add(std::string_view(build_info::id))
                                  .add(installation.library().native())
                                  .add(variables.embeds)
                                  .add(variables.prepended_flags)
                                  .add(variables.appended_flags)
                                  .digest()));
  Words entries = environment();
  // By its name alone, since ccache splits the prefix at spaces.
  set_variable(entries, "PATH",
               cat(installation.launcher.parent_path().native(), ':', variables.path));
  set_variable(entries, "CCACHE_PREFIX",
               cat(variables.ccache_prefix, ' ', installation.launcher.filename().native()));
  set_variable(entries, "HONE_EMBED", variables.embeds ? "1" : "0");
  return become(std::move(command), std::move(entries));
}

bool take_mark(Words& words) {
  return std::erase_if(words, [](const std::string& word) { return word.starts_with(mark); }) > 0;
}

bool shares_plain_keys(const BuildVariables& variables) {
  return variables.is_under_ccache && !contains(variables.ccache_namespace, "hone") &&
         std::ranges::any_of(split(variables.ccache_prefix, ' '), [](std::string_view word) {
           return word == "hone" || word.ends_with("/hone");
         });
}

}  // namespace hone::launcher

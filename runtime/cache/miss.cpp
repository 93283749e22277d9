#include "cache/miss.hpp"

#include <set>

#include "cache/keys.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::size_t most_names = 8;

std::string other_kernels(const std::set<std::string>& names) {
  std::vector<std::string> shown(names.begin(), names.end());
  if (shown.size() > most_names) {
    shown.resize(most_names);
    shown.emplace_back("...");
  }
  return shown.empty() ? "It has no choices at all"
                       : "It has none for this kernel, only for " + join(shown, ", ");
}

}  // namespace

void report_miss(const Cache& cache, const std::vector<std::string>& directories,
                 const std::string& kernel, const KeyParts& wanted) {
  std::set<std::string> others;
  std::string nearest;
  std::vector<std::string> least;
  cache.each<Choice>([&](const Store::File& file, const Choice& choice) {
    if (choice.report.kernel != kernel) {
      others.insert(choice.report.kernel);
    } else if (auto found = differences(wanted, choice.key_parts);
               !choice.key_parts.empty() && (nearest.empty() || found.size() < least.size())) {
      nearest = file.path.filename().string().substr(0, 8);
      least = std::move(found);
    }
  });
  const std::string why =
      nearest.empty() ? other_kernels(others)
      : least.empty() ? cat("Its choice ", nearest, " lacks the kernel's signature")
                      : cat("The nearest, ", nearest, ", differs in ", join(least, " and in "));
  throw MissError(cat(kernel, ": the mode is require, and the cache (", join(directories, ":"),
                      ") has no choice for this. ", why,
                      ". Run this case where it can be tuned, and import that cache"));
}

}  // namespace hone

#include "tuning/steps/unset_globals.hpp"

#include <algorithm>
#include <optional>

#include "hone/error.hpp"
#include "source/symbol_uses.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// "taps" for "dsp::taps<float>".
std::string unscoped(const std::string& name) {
  const std::string scoped = name.substr(0, name.find('<'));
  return scoped.substr(scoped.rfind(':') + 1);
}

/// What follows the kernel's name in the error; empty if all is well.
std::string slip_with(const Global& global, bool is_read, bool is_written, bool has_writer,
                      const SymbolUses& uses) {
  const std::string name = unscoped(global.name);
  const std::string set = cat("Program::set_global(\"", global.name, "\", ...)");
  if (global.is_managed) {
    return cat("uses ", global.name, ", which is __managed__, but the host's ", name,
               " is not hone's copy. Set it with ", set, " and read it with Program::get_global");
  }
  if (const auto call = uses.host_writes.find(name); is_read && call != uses.host_writes.end()) {
    return cat("reads ", global.name, ", but ", call->second,
               " does not reach hone's copy of it. Call ", set, " in its place");
  }
  if (const auto call = uses.host_reads.find(name); is_written && call != uses.host_reads.end()) {
    return cat("writes ", global.name, ", but ", call->second,
               " does not reach hone's copy of it. Call Program::get_global in its place. If that "
               "call must stay in the source, give the first value with ",
               set);
  }
  // The user cannot give an initialiser to a variable of CUDA's own headers.
  const bool is_foreign =
      !uses.mentioned.contains(name) && (contains(global.name, "::") || name.starts_with('_'));
  if (is_read && !has_writer && !global.starts_nonzero && !uses.initialized.contains(name) &&
      !is_foreign) {
    return cat("reads ", global.name, ", which nothing has set. Call ", set,
               " first; cudaMemcpyToSymbol does not reach hone's copy. If it is meant to start as "
               "zeros, define it with = {}");
  }
  return {};
}

}  // namespace

void check_globals_are_set(const Source& source, const Build& build, const std::string& kernel,
                           const GlobalTest& is_set, const GlobalTest& has_writer) {
  std::optional<SymbolUses> uses;
  for (const Global& global : build.globals) {
    const bool is_read = build.traits.launches_kernels ||
                         std::ranges::count(build.traits.globals_read, global.name) != 0;
    const bool is_written = std::ranges::count(build.traits.globals_written, global.name) != 0;
    // The host has no name for a static within a function.
    if ((!is_read && !is_written) || contains(global.name, ")::") ||
        global.symbol.starts_with("_ZZ") || is_set(global.name)) {
      continue;
    }
    if (!uses) {
      Source all{source.files};
      for (const Source& other : source.linked) {
        all.files.insert(all.files.end(), other.files.begin(), other.files.end());
      }
      uses = find_symbol_uses(all);
    }
    if (const std::string slip = slip_with(global, is_read, is_written,
                                           global.written || has_writer(global.name), *uses);
        !slip.empty()) {
      throw ArgumentError(cat(kernel, ' ', slip));
    }
  }
}

}  // namespace hone

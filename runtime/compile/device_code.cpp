#include "compile/device_code.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "source/host_code/host_code.hpp"
#include "source/host_code/host_macros.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Texts = std::vector<std::string>;

constexpr int max_rounds = 16;
constexpr std::size_t max_remembered = 32;

/// What NVRTC gets in a source's place.
struct Reduction {
  Texts texts;
  bool is_device_by_default = false;
};

/// The reduction that compiled, for each source and those options that change how it reads.
class Memory {
 public:
  std::optional<Reduction> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = reductions_.find(key);
    return found == reductions_.end() ? std::nullopt : std::optional(found->second);
  }

  void keep(const std::string& key, Reduction reduction) {
    const std::scoped_lock lock(mutex_);
    if (reductions_.size() >= max_remembered) {
      reductions_.erase(reductions_.begin());
    }
    reductions_[key] = std::move(reduction);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Reduction> reductions_;
};

std::string key_of(const Source& source, const Recipe& recipe) {
  Hasher hasher;
  for (const std::string& option : recipe.options) {
    if (option.starts_with("-D") || (option.starts_with("-U") && option != hide_debug_macro) ||
        contains(option, "-std") || contains(option, "-macro") || contains(option, "-default") ||
        is_nvcc_switch(option)) {
      hasher.add(option);
    }
  }
  return hasher.add(is_relocatable(recipe.options) ? 1 : 0).add(source.hash).digest();
}

Texts texts_of(const Source& source) {
  Texts texts(source.files.size());
  std::ranges::transform(source.files, texts.begin(), &SourceFile::text);
  return texts;
}

bool mentions(const Source& source, std::string_view word) {
  return std::ranges::any_of(source.files,
                             [&](const SourceFile& file) { return contains(file.text, word); });
}

bool knows_nvrtc(const Source& source) { return mentions(source, "__CUDACC_RTC__"); }

/// NVRTC has no cuda.h, so a library that knows it has a type of its own for a tensor map. That
/// need not be aligned as the driver's is, and a struct that holds one then has another layout.
bool may_imitate_tensor_map(const Source& source, const std::string& ptx) {
  return (contains(ptx, ".bulk.tensor.") || contains(ptx, ".prefetch.tensor.") ||
          contains(ptx, "tensormap") || contains(ptx, ".param .align 64 ")) &&
         knows_nvrtc(source) && mentions(source, "CUtensorMap");
}

DeviceCode compile_reduced(const cuda::Nvrtc& nvrtc, Source source, Recipe recipe,
                           const std::string& target, const Reduction& reduction) {
  for (std::size_t i = 0; i < reduction.texts.size(); ++i) {
    source.files[i].text = reduction.texts[i];
  }
  if (reduction.is_device_by_default) {
    recipe.options.emplace_back("--device-as-default-execution-space");
  }
  Compiled compiled = invoke_nvrtc(nvrtc, source, recipe, target);
  if (reduction.is_device_by_default && may_imitate_tensor_map(source, compiled.ptx)) {
    compiled = {.log = "error: a tensor map may have another layout under NVRTC than under nvcc"};
  }
  return {std::move(compiled), std::move(source)};
}

}  // namespace

DeviceCode compile_device_code(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                               const std::string& target) {
  static Memory& memory = *new Memory;  // a compile may outlast the destructors at exit
  const std::string key = key_of(source, recipe);
  if (const auto known = memory.find(key)) {
    // It may fail where a user parameter turns on other host code.
    if (DeviceCode code = compile_reduced(nvrtc, source, recipe, target, *known);
        code.compiled.ok) {
      return code;
    }
  }
  const std::optional<Source> as_for_nvcc = with_host_macros(source, recipe.options);
  const Source& whole = as_for_nvcc ? *as_for_nvcc : source;
  DeviceCode code{invoke_nvrtc(nvrtc, whole, recipe, target), as_for_nvcc};
  if (code.compiled.ok || !contains(code.compiled.log, " detected in the compilation")) {
    return code;
  }
  HostCode host_code(whole, recipe.options);
  bool has_changed = host_code.texts() != texts_of(whole) || host_code.learn(code.compiled.log);
  // Relocatable code would export the host's functions, and ask the linker for all that they call.
  const bool is_whole_program = !is_relocatable(recipe.options);
  for (int round = 1; has_changed; ++round) {
    Reduction reduction{host_code.texts(), is_whole_program && host_code.needs_device_by_default()};
    code = compile_reduced(nvrtc, source, recipe, target, reduction);
    if (!code.compiled.ok) {
      has_changed = host_code.learn(code.compiled.log) && round < max_rounds;
    } else if (!reduction.is_device_by_default || !host_code.learn_variables(code.compiled.ptx)) {
      memory.keep(key, std::move(reduction));
      return code;
    }
  }
  // A source written for both compilers may keep from NVRTC what is within #ifdef __NVCC__. This
  // comes last, since it is no longer what nvcc would see.
  if (as_for_nvcc && knows_nvrtc(source)) {
    if (Compiled plain = invoke_nvrtc(nvrtc, source, recipe, target); plain.ok) {
      memory.keep(key, {texts_of(source)});
      return {std::move(plain)};
    }
  }
  code.compiled.log = host_code.explain(code.compiled.log);
  return code;
}

}  // namespace hone

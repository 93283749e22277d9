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

/// The texts that compiled, for each source and those options that change how it reads.
class Memory {
 public:
  std::optional<Texts> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = texts_.find(key);
    return found == texts_.end() ? std::nullopt : std::optional(found->second);
  }

  void keep(const std::string& key, Texts texts) {
    const std::scoped_lock lock(mutex_);
    if (texts_.size() >= max_remembered) {
      texts_.erase(texts_.begin());
    }
    texts_[key] = std::move(texts);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Texts> texts_;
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
  return hasher.add(source.hash).digest();
}

Texts texts_of(const Source& source) {
  Texts texts(source.files.size());
  std::ranges::transform(source.files, texts.begin(), &SourceFile::text);
  return texts;
}

bool knows_nvrtc(const Source& source) {
  return std::ranges::any_of(
      source.files, [](const SourceFile& file) { return contains(file.text, "__CUDACC_RTC__"); });
}

}  // namespace

DeviceCode compile_device_code(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                               const std::string& target) {
  static Memory& memory = *new Memory;  // a compile may outlast the destructors at exit
  const auto compile_texts = [&](const Texts& texts) {
    Source reduced = source;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      reduced.files[i].text = texts[i];
    }
    Compiled compiled = invoke_nvrtc(nvrtc, reduced, recipe, target);
    return DeviceCode{std::move(compiled), std::move(reduced)};
  };
  const std::string key = key_of(source, recipe);
  if (const auto texts = memory.find(key)) {
    // It may fail where a user parameter turns on other host code.
    if (DeviceCode code = compile_texts(*texts); code.compiled.ok) {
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
  Texts texts = host_code.texts();
  bool has_changed = texts != texts_of(whole) || host_code.learn(code.compiled.log);
  for (int round = 0; round < max_rounds && has_changed; ++round) {
    texts = host_code.texts();
    code = compile_texts(texts);
    if (code.compiled.ok) {
      memory.keep(key, std::move(texts));
      return code;
    }
    has_changed = host_code.learn(code.compiled.log);
  }
  // A source written for both compilers may keep from NVRTC what is within #ifdef __NVCC__. This
  // comes last, since it is no longer what nvcc would see.
  if (as_for_nvcc && knows_nvrtc(source)) {
    if (Compiled plain = invoke_nvrtc(nvrtc, source, recipe, target); plain.ok) {
      memory.keep(key, texts_of(source));
      return {std::move(plain)};
    }
  }
  code.compiled.log = host_code.explain(code.compiled.log);
  return code;
}

}  // namespace hone

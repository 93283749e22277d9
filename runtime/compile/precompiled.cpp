#include "compile/precompiled.hpp"

#include <fcntl.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "hone/error.hpp"
#include "source/heavy_headers.hpp"
#include "support/hash.hpp"
#include "support/io/descriptor.hpp"
#include "support/io/scratch.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// One for CUB has about 200 MB, and every worker has its own.
constexpr std::size_t max_files = 2;
constexpr std::size_t max_keys = 64;
constexpr std::uintmax_t min_free_bytes = std::uintmax_t{2} << 30U;
constexpr std::size_t heap_bytes = std::size_t{768} << 20U;

std::vector<std::string> with(std::vector<std::string> options, std::string option) {
  options.push_back(std::move(option));
  return options;
}

/// Moves the unit's start into a header, after which NVRTC is told to stop precompiling. Returns
/// a hash of all that this header can read.
std::string split_off_front(Unit& unit, const std::optional<std::string>& libraries) {
  unit.named_files.push_back(
      {"hone-front", unit.prologue + (libraries ? *libraries : std::exchange(unit.body, ""))});
  unit.prologue = "#include \"hone-front\"\n#pragma nv_hdrstop\n";
  Hasher hasher;
  for (const auto& [name, text] : unit.named_files) {
    hasher.add(name).add(text);
  }
  for (std::size_t i = 0; !libraries && i < unit.own_files.size(); ++i) {
    hasher.add(unit.own_files[i].text);
  }
  return hasher.digest();
}

/// The file has no name by the time that this returns, so it goes with the process. None if it
/// cannot be made.
Descriptor precompile(const cuda::Nvrtc& nvrtc, Unit unit,
                      const std::vector<std::string>& options) {
  // To set the size again would spoil the files made before.
  [[maybe_unused]] static const nvrtcResult sized = nvrtc.set_pch_heap(heap_bytes);
  unit.body = "typedef int hone_end;\n";
  unit.epilogue = unit.kernel = "";
  try {
    const Scratch scratch(nvrtc.scratch);
    const std::string path = scratch.path() / "hone.pch";
    std::error_code ignored;
    const bool is_made = space(scratch.path(), ignored).available >= min_free_bytes &&
                         call_nvrtc(nvrtc, unit, with(options, "--create-pch=" + path)).ok;
    return is_made ? Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) : Descriptor();
  } catch (const Error&) {
    return {};
  }
}

/// What this process has seen of late, the newest first.
class Fronts {
 public:
  struct Front {
    std::string key;
    int sightings = 0;
    bool has_failed = false;
    Descriptor file;
  };

  Front& see(const std::string& key) {
    Front front{key};
    if (const auto known = std::ranges::find(fronts_, key, &Front::key); known != fronts_.end()) {
      front = std::move(*known);
      fronts_.erase(known);
    }
    ++front.sightings;
    fronts_.resize(std::min(fronts_.size(), max_keys));
    return fronts_.emplace_front(std::move(front));
  }

  void make_room() {
    std::size_t kept = 1;
    for (Front& front : fronts_) {
      if (front.file && ++kept > max_files) {
        front = {front.key};
      }
    }
  }

 private:
  std::deque<Front> fronts_;
};

}  // namespace

std::string front_end_key(const std::vector<std::string>& options) {
  Hasher hasher;
  for (const std::string& option : options) {
    if (!option.starts_with("--maxrregcount") && !option.starts_with("--ptxas-options")) {
      hasher.add(option);
    }
  }
  return hasher.digest();
}

Compiled call_precompiled(const cuda::Nvrtc& nvrtc, const Source& source, const Unit& unit,
                          const std::vector<std::string>& options) {
  // A compile for the debug information has no variants to follow it.
  const bool may_pay = nvrtc.set_pch_heap != nullptr && std::ranges::count(options, "-G") == 0;
  const HeavyHeaders heavy = may_pay ? find_heavy_headers(source) : HeavyHeaders{};
  if (!heavy.exist) {
    return call_nvrtc(nvrtc, unit, options);
  }
  static std::mutex mutex;
  static Fronts fronts;
  const std::scoped_lock lock(mutex);
  Unit split = unit;
  Fronts::Front& front = fronts.see(split_off_front(split, heavy.leading) + front_end_key(options));
  // It costs about half a compile. With the user's text in it, it may well be of no further use.
  if (!front.file && !front.has_failed && front.sightings >= (heavy.leading ? 1 : 2)) {
    fronts.make_room();
    front.file = precompile(nvrtc, split, options);
    front.has_failed = !front.file;
  }
  if (!front.file) {
    return call_nvrtc(nvrtc, unit, options);
  }
  Compiled compiled =
      call_nvrtc(nvrtc, split, with(options, cat("--use-pch=/proc/self/fd/", front.file.get())));
  compiled.used_precompiled = compiled.log.starts_with("\"hone.cu\": using precompiled header");
  if (!compiled.used_precompiled) {
    front = {.key = front.key, .has_failed = true};
    return compiled.ok ? compiled : call_nvrtc(nvrtc, unit, options);
  }
  compiled.log.erase(0, compiled.log.find('\n') + 1);
  return compiled;
}

}  // namespace hone

#include "backend/ptx_memory.hpp"

#include <algorithm>

namespace hone {

SharedBuild PtxMemory::find_or_make(const std::string& key,
                                    const std::function<SharedBuild()>& make) {
  const std::shared_ptr<Entry> entry = entry_for(key);
  const std::lock_guard lock(entry->making);
  if (!entry->build) {
    entry->build = make();
  }
  return entry->build;
}

void PtxMemory::clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

std::shared_ptr<PtxMemory::Entry> PtxMemory::entry_for(const std::string& key) {
  // A file's PTX can take megabytes of the application's memory.
  constexpr std::size_t most_entries = 16;
  const std::lock_guard lock(mutex_);
  if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.emplace_front(std::make_shared<Entry>())->key = key;
    entries_.resize(std::min(entries_.size(), most_entries));
  }
  return entries_.front();
}

}  // namespace hone

#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "model/build.hpp"

namespace hone {

/// The PTX that variants were last made from. They start together, before the cache has it, and the
/// cache may be one that cannot be written. Thread-safe.
class PtxMemory {
 public:
  /// Waits while another thread makes the same key's. If that one throws, the next tries for
  /// itself, since the first may only have been cancelled.
  [[nodiscard]] SharedBuild find_or_make(const std::string& key,
                                         const std::function<SharedBuild()>& make);
  void clear();

 private:
  struct Entry {
    std::string key;
    std::mutex making;
    SharedBuild build;
  };

  std::shared_ptr<Entry> entry_for(const std::string& key);

  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  ///< the last used first
};

}  // namespace hone

#include "dispatch/watcher.hpp"

namespace hone {

bool Watcher::note_miss(const Signature& signature, const Request& request, double fewest) {
  ArgumentHistory& history = history_ ? *history_ : history_.emplace(signature);
  steady_misses_ = history.note(request, steady_misses_ != 0) ? 1 : steady_misses_ + 1;
  return steady_misses_ >= std::uint64_t{32} << 3 * attempts_ &&  // 32, 256 and 2048
         static_cast<double>(steady_misses_) >= fewest;
}

void Watcher::note_attempt() {
  ++attempts_;
  steady_misses_ = 0;
  if (history_) {
    history_->forgive_single_changes();
  }
}

}  // namespace hone

#include "support/io/descriptor.hpp"

#include <pthread.h>

#include <cerrno>
#include <mutex>
#include <set>

namespace hone {
namespace {

struct Registry {
  std::mutex mutex;
  std::set<int> open;
  int forks = 0;  ///< changes only in a new child, which has one thread
};

Registry& registry();

void disown_in_child() {
  for (const int fd : registry().open) {
    close(fd);
  }
  registry().open.clear();
  ++registry().forks;
  registry().mutex.unlock();
}

Registry& registry() {
  static Registry* const only = [] {
    pthread_atfork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); },
                   disown_in_child);
    return new Registry;
  }();
  return *only;
}

}  // namespace

Descriptor::Descriptor(int fd) : fd_(fd), forks_(registry().forks) {
  if (fd_ >= 0) {
    const std::lock_guard lock(registry().mutex);
    registry().open.insert(fd_);
  }
}

int Descriptor::get() const { return fd_ >= 0 && forks_ == registry().forks ? fd_ : -1; }

Descriptor::~Descriptor() {
  if (get() >= 0) {
    const int error = errno;
    {
      const std::lock_guard lock(registry().mutex);
      registry().open.erase(fd_);
    }
    close(fd_);
    errno = error;
  }
}

}  // namespace hone

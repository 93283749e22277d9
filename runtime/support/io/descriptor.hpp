#pragma once

#include <unistd.h>

#include <utility>

namespace hone {

/// Owns a file descriptor. In a forked child it is closed and owns nothing, so that the child holds
/// none of its parent's workers, snapshots or locks.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd);
  Descriptor(Descriptor&& other) noexcept
      : fd_(std::exchange(other.fd_, -1)), forks_(other.forks_) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    std::swap(forks_, other.forks_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const;
  explicit operator bool() const { return get() >= 0; }

 private:
  int fd_ = -1;
  int forks_ = 0;
};

}  // namespace hone

#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "hone/error.hpp"
#include "support/deadline.hpp"
#include "support/io/descriptor.hpp"

namespace hone::ipc {

struct Message {
  std::uint32_t kind = 0;
  std::string payload;
  Descriptor descriptor;
};

/// The other end has closed, or has said something that makes no sense.
class Disconnected : public Error {
 public:
  using Error::Error;
};

/// The deadline passed, or the wait was cancelled.
class TimedOut : public Error {
 public:
  using Error::Error;
};

/// Whole messages over a Unix socket. After an exception it is of no more use.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// The other end gets its own copy of `descriptor`, if that is not -1.
  void send(std::uint32_t kind, std::string_view payload, const Patience& patience,
            int descriptor = -1) const;
  [[nodiscard]] Message receive(const Patience& patience) const;

  /// Returns once the other end has closed. Any thread may call it.
  void wait_for_close() const;

 private:
  void wait_for(short event, const Patience& patience) const;
  void write(std::string_view data, const Patience& patience, int descriptor) const;
  void read(char* data, std::size_t size, const Patience& patience, Descriptor& descriptor) const;

  Descriptor socket_;
};

}  // namespace hone::ipc

#pragma once

#include <optional>
#include <string>

#include "hone/export.hpp"

namespace hone {

/// Processes that tune together, and their way to reach one another. hone/mpi.hpp makes one of a
/// communicator. hone calls it only on the thread that passes it in, and only during that call.
class HONE_API Team {
 public:
  struct Message {
    int from = 0;
    std::string bytes;
  };

  virtual ~Team() = default;

  /// From 0.
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Must not wait for the other rank. What one rank sends to another arrives in order.
  virtual void send(int to, std::string bytes) = 0;
  /// Nothing if no message has come. It must not wait.
  [[nodiscard]] virtual std::optional<Message> receive() = 0;
};

}  // namespace hone

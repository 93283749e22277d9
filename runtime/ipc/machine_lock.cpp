#include "ipc/machine_lock.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <thread>

namespace hone::ipc {

std::optional<Descriptor> lock_on_machine(const std::string& name, const Patience& patience) {
  // Nothing listens on it: to hold the abstract name is the lock.
  Descriptor holder(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  // Any other failure means that there are no such locks here, which is no reason not to tune.
  while (bind(holder.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
         errno == EADDRINUSE) {
    if (patience.is_over()) {
      return std::nullopt;
    }
    std::this_thread::sleep_for(cancel_period);
  }
  return holder;
}

}  // namespace hone::ipc

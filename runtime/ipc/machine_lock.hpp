#pragma once

#include <optional>
#include <string>

#include "support/deadline.hpp"
#include "support/io/descriptor.hpp"

namespace hone::ipc {

/// Takes a lock that one holder on this machine has at a time, until the descriptor closes. It is a
/// name in the kernel and no file, so it ends with its process. Nothing if patience ends.
[[nodiscard]] std::optional<Descriptor> lock_on_machine(const std::string& name,
                                                        const Patience& patience);

}  // namespace hone::ipc

#pragma once

#include <cuda.h>

namespace standin {

/// Checks the stream, and says whether work given to it runs: captured work does not.
[[nodiscard]] bool runs_work(CUstream stream);

/// For calls that a capture on any thread bans, unless this thread has left the global mode.
void forbid_beside_a_capture();

}  // namespace standin

#pragma once

#include <cuda.h>

namespace standin {

/// Checks the stream, and says whether work given to it runs: captured work does not.
[[nodiscard]] bool runs_work(CUstream stream);

}  // namespace standin

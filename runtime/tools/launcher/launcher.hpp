#pragma once

#include "tools/launcher/words.hpp"

namespace hone::launcher {

/// Does what a compiler's command line says, such as {"nvcc", "-c", "a.cu"}, and returns the exit
/// status. The process may become the compiler instead.
[[nodiscard]] int launch(Words command);

}  // namespace hone::launcher

#pragma once

#include <array>
#include <span>

#include "ptx/module.hpp"

// Each pass has a file in this directory, and its two lines here.
namespace hone::ptx {

/// It may edit all of the module, though to add or remove an item moves `kernel`. It throws
/// CompileError for a kernel or an argument that it cannot serve.
using Rewrite = void(Module& module, Function& kernel, std::span<const std::int64_t> arguments);

Rewrite fold_arguments;
Rewrite fold_block;
Rewrite relax_maths;
Rewrite set_bounds;

struct Pass {
  std::string_view name;  ///< as a PassStep has it
  Rewrite* rewrite;
};

inline constexpr std::array all_passes{
    Pass{"fold-arguments", fold_arguments},
    Pass{"fold-block", fold_block},
    Pass{"relax-maths", relax_maths},
    Pass{"set-bounds", set_bounds},
};

}  // namespace hone::ptx

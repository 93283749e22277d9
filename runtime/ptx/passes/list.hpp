#pragma once

#include <array>
#include <span>

#include "ptx/module.hpp"

// Each pass has a file in this directory, and its two lines here.
namespace hone::ptx {

/// It may edit all of the module, though to add or remove an item moves `kernel`. It throws
/// CompileError for a kernel or an argument that it cannot serve.
using Rewrite = void(Module& module, Function& kernel, std::span<const std::int64_t> arguments);

Rewrite align_pointers;
Rewrite await_previous;
Rewrite fix_block;
Rewrite fold_arguments;
Rewrite fold_block;
Rewrite fold_constants;
Rewrite fold_grid;
Rewrite inline_quotients;
Rewrite map_threads;
Rewrite order_blocks;
Rewrite read_only;
Rewrite relax_maths;
Rewrite reverse_blocks;
Rewrite set_bounds;

/// For a pass whose code checks for itself what it assumes. It runs after all passes, and joins to
/// the kernel what they make of it without that one.
using Join = void(Module& module, Function& kernel, Function without,
                  std::span<const std::int64_t> arguments);

Join serve_other_constants;

inline constexpr std::int64_t max_band_rows = 64;

struct Pass {
  std::string_view name;  ///< as a PassStep has it
  Rewrite* rewrite;
  Join* join = nullptr;
};

inline constexpr std::array all_passes{
    Pass{"align-pointers", align_pointers},
    Pass{"await-previous", await_previous},
    Pass{"fix-block", fix_block},
    Pass{"fold-arguments", fold_arguments},
    Pass{"fold-block", fold_block},
    Pass{"fold-constants", fold_constants, serve_other_constants},
    Pass{"fold-grid", fold_grid},
    Pass{"inline-quotients", inline_quotients},
    Pass{"map-threads", map_threads},
    Pass{"order-blocks", order_blocks},
    Pass{"read-only", read_only},
    Pass{"relax-maths", relax_maths},
    Pass{"reverse-blocks", reverse_blocks},
    Pass{"set-bounds", set_bounds},
};

}  // namespace hone::ptx

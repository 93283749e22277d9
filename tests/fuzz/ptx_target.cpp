// The input is PTX, with or without DWARF sections.
#include <algorithm>

#include "compile/dwarf.hpp"
#include "fuzz/compiled_seed.hpp"
#include "fuzz/seeds.hpp"
#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "support/text.hpp"

namespace hone::fuzz {
namespace {

bool check_ptx(std::string_view input) {
  const std::string stripped = ptx::strip(input);
  const ptx::Module module = ptx::parse(stripped);
  for (const ptx::Function& function : module.functions) {
    require(contains(stripped, function.name), "a function's name is in the text");
    if (function.is_kernel) {
      const Traits traits = analyze_kernel(module, function);
      require(traits.max_threads > 0 && traits.min_blocks >= 0 && traits.max_registers >= 0,
              "a kernel's bounds are not negative");
    }
  }
  require(analyze_globals(module).size() <= module.variables.size(), "each global is a variable");
  const auto entries = unless_refused<Error>([&] { return dwarf::read(module); });
  if (!entries) {
    return false;
  }
  for (const auto& [offset, entry] : *entries) {
    for (const std::uint64_t child : entry.children) {
      require(child > offset && entries->contains(child), "a child is a later entry");
    }
  }
  return !module.functions.empty();
}

Texts ptx_seeds() { return {compile_seed({}).ptx, compile_seed({"-G"}).ptx}; }

}  // namespace

Target ptx_target() {
  return {"ptx", check_ptx, ptx_seeds,
          words_in(".entry .func .param .global .const .section .maxntid .b8 .b64 call ld.param "
                   "st.global cvt.rzi.s32.f32 atom bar.sync %rd1 @ { } ( ) [ ] ; : , = 255 "
                   "9223372036854775807")};
}

}  // namespace hone::fuzz

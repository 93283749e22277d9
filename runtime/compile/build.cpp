#include "compile/build.hpp"

#include "compile/readers/cubin.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "ptx/printer.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"

namespace hone {

Build make_build(const Compiled& compiled, const ptx::Module& module, const ptx::Function* kernel) {
  Build build{.is_ptx = compiled.cubin.empty(), .symbol = compiled.symbol};
  if (build.is_ptx) {
    build.image = copy_bytes(compiled.ptx.c_str(), compiled.ptx.size() + 1);
    build.code = hash_of(ptx::print(module)).substr(0, 16);
  } else {
    build.image = copy_bytes(compiled.cubin.data(), compiled.cubin.size());
    build.resources = parse_resources(compiled.log, compiled.symbol);
    build.code = hash_machine_code(compiled.cubin, compiled.symbol, build.resources);
  }
  build.traits = kernel != nullptr ? analyze_kernel(module, *kernel) : Traits{};
  for (StackFrame& frame : build.traits.frames) {
    frame = {source_name(frame.function),
             parse_stack_frame(compiled.log, compiled.symbol, frame.function)};
  }
  build.globals = analyze_globals(module);
  return build;
}

}  // namespace hone

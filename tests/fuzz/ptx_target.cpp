// The input is PTX, with or without DWARF sections.
#include <algorithm>
#include <utility>

#include "compile/readers/dwarf.hpp"
#include "fuzz/compiled_seed.hpp"
#include "fuzz/seeds.hpp"
#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "ptx/flow_graph.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "support/text.hpp"

namespace hone::fuzz {
namespace {

void check_flow_graph(const ptx::Function& function) {
  const auto blocks = unless_refused<CompileError>([&] { return ptx::flow_graph(function); });
  if (!blocks) {
    return;
  }
  std::size_t covered = 0;
  for (std::size_t number = 0; number < blocks->size(); ++number) {
    const ptx::BasicBlock& block = (*blocks)[number];
    require(block.begin == std::exchange(covered, block.end), "a block starts where the last ends");
    for (const std::size_t next : block.successors) {
      require(std::ranges::count(blocks->at(next).predecessors, number) == 1,
              "a block precedes its successors");
    }
  }
  require(covered == function.body.size(), "the blocks cover the body");
}

bool check_ptx(std::string_view input) {
  const auto parsed = unless_refused<CompileError>([&] { return ptx::parse(input); });
  if (!parsed) {
    return false;
  }
  const ptx::Module& module = *parsed;
  require(ptx::parse(ptx::print(module)) == module, "what is printed parses to the same");
  const ptx::Functions functions = ptx::each<ptx::Function>(module.items);
  for (const ptx::Function* function : functions) {
    require(contains(input, function->name), "a function's name is in the text");
    check_flow_graph(*function);
    if (function->is_kernel()) {
      const Traits traits = analyze_kernel(module, *function);
      require(traits.max_threads > 0 && traits.min_blocks >= 0 && traits.max_registers >= 0,
              "a kernel's bounds are not negative");
    }
  }
  require(analyze_globals(module).size() <= ptx::each<ptx::Declaration>(module.items).size(),
          "each global is a variable");
  const auto entries = unless_refused<Error>([&] { return dwarf::read(module); });
  if (!entries) {
    return false;
  }
  for (const auto& [offset, entry] : *entries) {
    for (const std::uint64_t child : entry.children) {
      require(child > offset && entries->contains(child), "a child is a later entry");
    }
  }
  return !functions.empty();
}

Texts ptx_seeds() { return {compile_seed({}).ptx, compile_seed({"-G"}).ptx}; }

}  // namespace

Target ptx_target() {
  return {"ptx", check_ptx, ptx_seeds,
          words_in(".entry .func .param .global .const .section .maxntid .b8 .b64 call ld.param "
                   "st.global cvt.rzi.s32.f32 atom bar.sync %rd1 @ { } ( ) [ ] ; : , = 255 "
                   "bra brx.idx .branchtargets .loc .pragma .reg ret L: < > + - ! | \" /* "
                   "9223372036854775807")};
}

}  // namespace hone::fuzz

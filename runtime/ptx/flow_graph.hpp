#pragma once

#include <vector>

#include "ptx/module.hpp"

namespace hone::ptx {

/// Statements that are entered at the first and left after the last. A call ends no block.
struct BasicBlock {
  std::size_t begin = 0;  ///< a range of the function's body
  std::size_t end = 0;
  std::vector<std::size_t> successors;  ///< the blocks' numbers, each once and in order
  std::vector<std::size_t> predecessors;
  bool may_leave = false;  ///< the function: by ret, exit or trap, or at the end of its body
};

/// The function's control-flow graph. The blocks cover its body in order, so the first is the
/// entry; an edit that moves statements needs a new graph. Throws CompileError for a branch to a
/// label that is not in scope.
[[nodiscard]] std::vector<BasicBlock> flow_graph(const Function& function);

}  // namespace hone::ptx

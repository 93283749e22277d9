#include "hone/error.hpp"
#include "ptx/passes/list.hpp"

namespace hone::ptx {

/// Does to float instructions what {-ftz=true, -prec-div=false, -prec-sqrt=false} would, each where
/// its argument is not 0.
void relax_maths(Module& module, Function& /*kernel*/, std::span<const std::int64_t> arguments) {
  if (arguments.size() != 3) {
    throw CompileError("relax-maths takes three switches: for denormals, division and roots");
  }
  const auto relax = [&](std::string& opcode, std::size_t flag, const char* from, const char* to) {
    if (arguments[flag] != 0 && opcode.starts_with(from) && opcode.ends_with(".f32")) {
      opcode.replace(0, std::string_view(from).size(), to);
    }
  };
  for (Function* function : each<Function>(module.items)) {
    for (Instruction* instruction : each<Instruction>(function->body)) {
      std::string& opcode = instruction->opcode;
      relax(opcode, 1, "div.rn.", "div.full.");
      relax(opcode, 1, "rcp.rn.", "rcp.approx.");
      relax(opcode, 2, "sqrt.rn.", "sqrt.approx.");
      // These are the ones that pay for denormals.
      if (arguments[0] != 0 && opcode.ends_with(".f32") && !instruction->has("ftz") &&
          is_one_of(instruction->operation(), {"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2"})) {
        opcode.insert(opcode.rfind('.'), ".ftz");
      }
    }
  }
}

}  // namespace hone::ptx

#include "hone/error.hpp"
#include "model/architecture.hpp"
#include "ptx/editing.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// A program may have been built for an older GPU than it runs on.
void raise_to_hopper(Directive& directive) {
  std::string& text = directive.arguments.at(0).text;
  if (directive.name == ".version" && parse_real(text).value_or(0) < 7.8) {
    text = "7.8";
  } else if (directive.name == ".target" && parse_capability(text) < 90) {
    text = "sm_90";
  }
}

/// The assembler may move a load of what it takes for unchanging to any earlier place.
void make_coherent(Instruction& load) {
  load_for_each_thread(load);
  if (load.operation() == "ld" && load.has("nc")) {
    load.opcode.erase(load.opcode.find(".nc"), 3);
  }
}

}  // namespace

/// Has every thread first wait until the kernel before it in the stream has ended, and its writes
/// can be seen. The launch may then overlap that kernel's end.
void await_previous(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  if (!arguments.empty()) {
    throw CompileError("await-previous takes no arguments");
  }
  for (Directive* directive : each<Directive>(module.items)) {
    if (!directive->arguments.empty()) {
      raise_to_hopper(*directive);
    }
  }
  for (Function* function : each<Function>(module.items)) {
    std::ranges::for_each(each<Instruction>(function->body),
                          [](Instruction* instruction) { make_coherent(*instruction); });
  }
  // As a list, since GCC 13 takes a variant that is moved in for uninitialized.
  kernel.body.insert(kernel.body.begin(), {Instruction{"griddepcontrol.wait"}});
}

}  // namespace hone::ptx

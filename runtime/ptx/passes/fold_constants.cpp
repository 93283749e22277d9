#include "model/constants.hpp"
#include "ptx/analyses/constant_loads.hpp"
#include "ptx/editing.hpp"
#include "ptx/known_loads.hpp"
#include "ptx/passes/list.hpp"

// The host does not see every write to a variable, so the kernel has its body twice:
//
//   if a variable holds another value, or unfolding_switch is set, go to other_constants
//   the body with the values folded
//   other_constants: the body as it would be without this pass
namespace hone::ptx {
namespace {

constexpr const char* other_constants = "$hone_other_constants";

bool awaits_previous_kernel(const Function& kernel) {
  return std::ranges::any_of(each<Instruction>(kernel.body), [](const Instruction* instruction) {
    return instruction->opcode == "griddepcontrol.wait";
  });
}

Body check_of_constants(const ConstantVariables& variables, const Function& kernel,
                        std::span<const std::int64_t> numbers) {
  Body code{Brace::open};
  emit(code, ".reg .b16 %hone_16; .reg .b32 %hone_32; .reg .b64 %hone_64;");
  emit(code, ".reg .pred %hone_differs, %hone_any;");
  // That kernel may still be writing them, through their addresses.
  if (awaits_previous_kernel(kernel)) {
    emit(code, "griddepcontrol.wait;");
  }
  emit(code, "ld.const.u32 %hone_32, [{}]; setp.ne.u32 %hone_any, %hone_32, 0;", unfolding_switch);
  for (; !numbers.empty(); numbers = numbers.subspan(4)) {
    if (const auto* variable = variables.find(static_cast<std::size_t>(numbers[0]))) {
      const auto size = static_cast<std::uint32_t>(numbers[2]);
      emit(code, R"(
          ld.const.u{0} %hone_{1}, [{2}+{3}];
          setp.ne.u{1} %hone_differs, %hone_{1}, 0x{4:X};
          or.pred %hone_any, %hone_any, %hone_differs;)",
           8 * size, 8 * std::max(size, 2U), variable->declaration->name, numbers[1],
           extended(static_cast<std::uint64_t>(numbers[3]), {'u', size}));
    }
  }
  emit(code, "@%hone_any bra.uni {};", other_constants);
  code.emplace_back(Brace::close);
  return code;
}

/// So that both bodies use the same shared and local memory.
void drop_memory_declared_in(const Body& first, Body& second) {
  const auto each_outermost = [](const Body& body) {
    std::vector<const Declaration*> found;
    int depth = 0;
    for (const Statement& statement : body) {
      if (const auto* brace = std::get_if<Brace>(&statement)) {
        depth += *brace == Brace::open ? 1 : -1;
      } else if (const auto* declaration = std::get_if<Declaration>(&statement);
                 declaration != nullptr && depth == 0 && !declaration->has(".reg")) {
        found.push_back(declaration);
      }
    }
    return found;
  };
  const auto ours = each_outermost(first);
  const auto theirs = each_outermost(second);
  Body rest;
  for (const Statement& statement : second) {
    const auto* const declaration = std::get_if<Declaration>(&statement);
    if (std::ranges::count(theirs, declaration) == 0 ||
        std::ranges::none_of(ours, [&](const Declaration* one) { return *one == *declaration; })) {
      rest.push_back(statement);
    }
  }
  second = std::move(rest);
}

}  // namespace

/// Takes {variable_key(), offset, size, bits} for each integer. Folded arguments may have made a
/// variable needless, so one that the module lacks is passed over.
void fold_constants(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  const ConstantVariables variables(module);
  const KnownBytes known = known_bytes(arguments, [&](std::size_t key) {
    const auto* const variable = variables.find(key);
    return variable != nullptr ? variable->declaration->size() : UINT32_MAX;
  });
  fold_loads(kernel, known,
             [&](const Instruction& instruction) { return variables.as_load(instruction); });
}

void serve_other_constants(Module& module, Function& kernel, Function unfolded,
                           std::span<const std::int64_t> arguments) {
  drop_memory_declared_in(kernel.body, unfolded.body);
  Body body = check_of_constants(ConstantVariables(module), kernel, arguments);
  std::ranges::move(kernel.body, std::back_inserter(body));
  emit(body, "ret; {}:", other_constants);
  // The scope gives it registers and labels of its own.
  body.emplace_back(Brace::open);
  std::ranges::move(unfolded.body, std::back_inserter(body));
  body.emplace_back(Brace::close);
  emit(body, "ret;");
  kernel.body = std::move(body);
  const auto is_function = [](const Item& item) { return std::holds_alternative<Function>(item); };
  module.items.emplace(
      std::ranges::find_if(module.items, is_function),
      Declaration{
          .qualifiers = {{".visible"}, {".const"}, {".align", {Operand::number(4)}}, {".u32"}},
          .name = unfolding_switch});
}

}  // namespace hone::ptx

#pragma once

#include <spdlog/fmt/fmt.h>

#include <map>
#include <string>
#include <vector>

#include "hone/shape.hpp"
#include "ptx/module.hpp"

// What several passes do to a kernel.
namespace hone::ptx {

using Body = std::vector<Statement>;

/// The statements of a piece of PTX, with their meanings still to be given.
[[nodiscard]] Body parse_statements(std::string_view text);

/// Appends the statements of a text that fmt::format() makes.
template <class... Values>
void emit(Body& body, fmt::format_string<Values...> text, Values&&... values) {
  std::ranges::move(parse_statements(fmt::format(text, std::forward<Values>(values)...)),
                    std::back_inserter(body));
}

/// Replaces each whole operand that has one of these texts, such as "%tid.x".
void replace_operands(Body& body, const std::map<std::string, Operand>& replacements);

/// After the kernel's own, also where the module only declares it.
void add_parameter(Module& module, Function& kernel, const Declaration& parameter);

/// Makes an ordinary load of an ldu, which is for what all threads read and none writes.
void load_for_each_thread(Instruction& instruction);

/// Throws CompileError unless the kernel's own bounds take it. The compiler may have relied on
/// them.
void check_block(const Function& kernel, const Dim& block);

/// Tells the assembler the block, in place of the kernel's own bound on it. As many threads as
/// before are asked to fit a multiprocessor.
void require_block(Function& kernel, const Dim& block);

/// Whether the declaration is of that name, alone or as one of a family such as `%r<9>`.
[[nodiscard]] bool declares(const Declaration& declaration, std::string_view name);

}  // namespace hone::ptx

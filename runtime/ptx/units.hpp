#pragma once

#include <cstddef>
#include <span>

#include "ptx/module.hpp"

// Modules of relocatable code, which refer to one another.
namespace hone::ptx {

/// Whether it uses a function or variable that neither it nor the driver defines.
[[nodiscard]] bool has_externals(const Module& module);

/// Renames all that is private to the module, with linked_symbol().
void mark_as_linked(Module& module, std::size_t file);

/// What the linker would make of them, for the analyses. It is not fit to assemble.
[[nodiscard]] Module merged(Module first, std::span<const Module> others);

}  // namespace hone::ptx

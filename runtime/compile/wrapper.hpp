#pragma once

#include <string>

#include "model/source.hpp"

// Changes a kernel without editing it: its file's kernels become inline device functions, and a
// new kernel calls the one that is wanted.
namespace hone {

/// Goes before the user's source.
[[nodiscard]] const char* wrapper_prologue();
/// Goes after it.
[[nodiscard]] std::string wrapper_kernel(const std::string& kernel, const Wrapper& wrapper);
/// It keeps the kernel's own name within a namespace, for profilers to show.
[[nodiscard]] std::string wrapper_name(const std::string& kernel);

/// Throws CompileError for what would compile in a wrapper, but mean something else.
void check_wrappable(const Source& source);

/// Text to follow the source, after which parameter_type() names the types that the kernel takes.
[[nodiscard]] std::string declare_parameter_types(const std::string& kernel);
[[nodiscard]] std::string parameter_type(std::size_t position);

}  // namespace hone

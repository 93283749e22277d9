#pragma once

#include <string>
#include <vector>

#include "compile/nvrtc_call.hpp"
#include "model/signature.hpp"
#include "ptx/module.hpp"

// What a source's Source::linked, and the device runtime, add to it. These throw CompileError.
namespace hone {

/// From the log of the linker, or of an assembler that has missed a function.
[[nodiscard]] std::string link_error(const Source& source, const std::string& log);

/// Whether it is relocatable code that is not complete by itself.
[[nodiscard]] bool needs_linking(const ptx::Module& module,
                                 const std::vector<std::string>& options);

/// `own` and `module` are what the recipe has made of the source itself.
[[nodiscard]] Build linked_build(const cuda::Nvrtc& nvrtc, const Source& source,
                                 const Recipe& recipe, const std::string& target, Compiled own,
                                 const ptx::Module& module);

/// Adds the other files' globals, and the headers that nvcc reads for them. The recipe has -G.
void describe_linked(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                     const std::string& target, Signature& signature,
                     std::vector<std::string>& headers);

}  // namespace hone

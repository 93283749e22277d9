#pragma once

#include "compile/ptx.hpp"
#include "model/signature.hpp"

namespace hone {

/// From PTX that was compiled with -G. With no kernel it describes the globals alone.
[[nodiscard]] Signature reflect(const ptx::Module& module, const ptx::Function* kernel);

}  // namespace hone

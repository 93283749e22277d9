#pragma once

#include "model/signature.hpp"
#include "ptx/module.hpp"

namespace hone {

/// From PTX that was compiled with -G. With no kernel it describes the globals alone.
[[nodiscard]] Signature reflect(const ptx::Module& module, const ptx::Function* kernel);

}  // namespace hone

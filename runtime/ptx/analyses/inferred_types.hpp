#pragma once

#include <string>
#include <vector>

#include "model/signature.hpp"
#include "ptx/module.hpp"

namespace hone {

/// A kernel's types as far as its loads and stores show them, for one whose source is not at hand.
/// Its parameters are named arg1, arg2 and so on. Its globals are the address_slot() of each of
/// `variables`.
[[nodiscard]] Signature infer_signature(const ptx::Module& module, const ptx::Function& kernel,
                                        const std::vector<std::string>& variables);

}  // namespace hone

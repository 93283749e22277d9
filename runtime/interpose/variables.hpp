#pragma once

#include <memory>

#include "dispatch/variable_copy.hpp"

// What the stub has seen the program write to its variables.
namespace hone {

[[nodiscard]] std::shared_ptr<VariableCopy> copy_of_variable(std::uint64_t context,
                                                             std::uint64_t address);
/// Of the current one, which is about to be reset.
void forget_variables_of_context();

/// As HoneInterposer::variable_written.
void note_variable_written(const void* variable, std::size_t offset, const void* source,
                           std::size_t bytes) noexcept;

}  // namespace hone

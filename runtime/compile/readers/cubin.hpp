#pragma once

#include <string>
#include <string_view>

#include "hone/report.hpp"

namespace hone {

/// Hashes what a kernel executes: its instructions, the constants and initial data that it can
/// see, and its resources. Cubin files differ where these do not. Throws Error if it is no cubin.
[[nodiscard]] std::string hash_machine_code(std::string_view cubin, std::string_view symbol,
                                            const Resources& resources);

/// From the log of `ptxas -v`.
[[nodiscard]] Resources parse_resources(std::string_view log, std::string_view symbol);

/// The bytes that a call of `function` takes within `kernel`, from the same log.
[[nodiscard]] int parse_stack_frame(std::string_view log, std::string_view kernel,
                                    std::string_view function);

/// What ptxas has found for a kernel alone, raised to what the linker's log says of it.
[[nodiscard]] Resources with_callees(Resources own, std::string_view log, std::string_view symbol,
                                     int reserved_shared_bytes);

}  // namespace hone

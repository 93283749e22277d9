#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/source.hpp"

namespace hone {

/// An option of nvcc's that NVRTC does not get, and the macro that it defines.
struct NvccSwitch {
  std::string_view option;
  std::string_view macro;
};

inline constexpr std::array nvcc_switches{
    NvccSwitch{"--expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__"},
    NvccSwitch{"--extended-lambda", "__CUDACC_EXTENDED_LAMBDA__"}};

[[nodiscard]] bool is_nvcc_switch(std::string_view option);

/// Whether with_host_macros() sees to it.
[[nodiscard]] bool is_host_macro(std::string_view name);

/// The source with those macros defined that nvcc and its host compiler predefine and NVRTC does
/// not, such as __NVCC__ and __linux__. Nothing if it names none that `options` leave alone.
[[nodiscard]] std::optional<Source> with_host_macros(const Source& source,
                                                     const std::vector<std::string>& options);

}  // namespace hone

#pragma once

#include <string>
#include <string_view>

namespace hone {

/// A kernel as the library's caller would name it, such as "ns::scale<float>".
[[nodiscard]] std::string kernel_name(std::string_view symbol);
/// The same behind a cast, which picks one overload.
[[nodiscard]] std::string overload_name(std::string_view symbol);

}  // namespace hone

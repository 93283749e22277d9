#pragma once

#include <string>
#include <string_view>

namespace hone {

/// A symbol as the source would name it: demangled, without the scopes that the compiler invents
/// for static names and unnamed namespaces.
[[nodiscard]] std::string source_name(std::string_view symbol);

}  // namespace hone

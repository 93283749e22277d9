#pragma once

#include <string>
#include <string_view>

namespace hone {

/// A symbol as the source would name it: demangled, without the scopes that the compiler invents
/// for static names and unnamed namespaces.
[[nodiscard]] std::string source_name(std::string_view symbol);

/// For what is static in one of Options::link_files, since another file may have the same symbol.
[[nodiscard]] std::string linked_symbol(std::size_t file, std::string_view symbol);

/// A kernel as the library's caller would name it, such as "ns::scale<float>".
[[nodiscard]] std::string kernel_name(std::string_view symbol);
/// The same behind a cast, which picks one overload.
[[nodiscard]] std::string overload_name(std::string_view symbol);
/// Only that cast. An extern "C" kernel has none.
[[nodiscard]] std::string cast_to_kernel(std::string_view symbol);

}  // namespace hone

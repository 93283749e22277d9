#pragma once

#include <span>
#include <string_view>

// The contents of the standard headers. Types and values are those of 64-bit Linux with glibc.
namespace hone::standard {

/// Lists of names have a space or a newline between them.
struct CHeader {
  std::string_view names;
  bool is_implicit = false;   ///< nvcc includes it in every source
  std::string_view types;     ///< lines of a name and its type
  std::string_view macros;    ///< lines as they follow #define
  std::string_view builtins;  ///< what NVRTC declares, but not in std
};

/// Definitions for namespace std.
struct Part {
  std::string_view names;
  std::string_view headers;
  std::string_view text;
};

/// Names that mean the same in cuda::std.
struct Mapping {
  std::string_view header;
  std::string_view names;
};

[[nodiscard]] std::span<const CHeader> c_headers();
[[nodiscard]] std::span<const Part> parts();
[[nodiscard]] std::span<const Mapping> mappings();

/// Headers with no text of their own: they are for the host, or their names come when mentioned.
extern const std::string_view empty_headers;
extern const std::string_view unary_math;
extern const std::string_view binary_math;

}  // namespace hone::standard

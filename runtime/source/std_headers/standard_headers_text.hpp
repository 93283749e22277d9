#pragma once

#include <span>
#include <string>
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

/// Math functions, and what makes one of them take other arguments than floats as in C++.
struct Promotion {
  std::string_view names;
  std::string (*overloads)(std::string_view name);
};

[[nodiscard]] std::span<const Promotion> promotions();
[[nodiscard]] std::span<const CHeader> c_headers();
[[nodiscard]] std::span<const Part> parts();
[[nodiscard]] std::span<const Mapping> mappings();

/// Whether it is of a family, such as sys/ or GL/, that is for the host alone.
[[nodiscard]] bool is_host_header(std::string_view name);

/// Whether it is a macro such as CUDNN_MAJOR, of a library whose headers are left empty.
[[nodiscard]] bool is_version_of_host_library(std::string_view word);

/// Headers with no text of their own: they are for the host, or their names come when mentioned.
extern const std::string_view empty_headers;
/// Those for the host that include cuda.h.
extern const std::string_view driver_headers;
/// What the promotions need.
extern const std::string_view number_traits;
/// NVRTC's pow(float, int) would beat any template, so pow gets another name. The price is that a
/// power of two constants is no longer computed by the compiler.
extern const std::string_view renamed_pow;

}  // namespace hone::standard

#pragma once

#include <span>
#include <string_view>
#include <vector>

// Which standard headers and names hone supplies. Their texts are in files/.
namespace hone::standard {

struct Declaration {
  std::string_view name;
  std::string_view line;
};

/// Lists of names have a space or a newline between them.
struct CHeader {
  std::string_view names;    ///< the first is that of its file
  bool is_implicit = false;  ///< nvcc includes it in every source
  std::vector<Declaration> types;
  std::vector<Declaration> macros;
  std::vector<Declaration> builtins;  ///< what NVRTC declares, but not in std
};

/// A file of definitions for namespace std, and the headers that have those names.
struct Part {
  std::string_view names;
  std::string_view headers;
  std::string_view file;
};

/// A function of the device runtime or of C that NVRTC does not declare.
struct RuntimeFunction {
  std::string_view name;
  std::string_view file;
};

/// Names that mean the same in cuda::std.
struct Mapping {
  std::string_view header;
  std::string_view names;
};

/// Math functions, and the macro of hone-numbers.h that gives one its overloads.
struct Promotion {
  std::string_view names;
  std::string_view macro;
};

[[nodiscard]] std::span<const Promotion> promotions();
/// <stdint.h> comes first.
[[nodiscard]] std::span<const CHeader> c_headers();
[[nodiscard]] std::span<const Part> parts();
[[nodiscard]] std::span<const Mapping> mappings();
[[nodiscard]] std::span<const RuntimeFunction> runtime_functions();

/// Whether it is of a family, such as sys/ or GL/, that is for the host alone.
[[nodiscard]] bool is_host_header(std::string_view name);

/// Whether it is a macro such as CUDNN_MAJOR, of a library whose headers are left empty.
[[nodiscard]] bool is_version_of_host_library(std::string_view word);

/// Headers with no text of their own: they are for the host, or their names come when mentioned.
extern const std::string_view empty_headers;
/// Those for the host that include cuda.h.
extern const std::string_view driver_headers;

}  // namespace hone::standard

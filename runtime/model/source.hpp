#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hone {

struct SourceFile {
  std::string path;  ///< for messages only
  std::string text;
};

/// Which variants of an NvccKernel are compiled from its source, and not from its PTX.
enum class FromSource : std::uint8_t { none, where_it_helps, all };

/// A kernel that nvcc has compiled into a program, or one of the library's that compiles slowly.
struct NvccKernel {
  std::string ptx;  ///< the kernel and what it uses, and no more
  std::string symbol;
  std::string arch;  ///< the PTX's, such as "compute_90"
  /// The symbols of the program's variables that it uses. Variants reach them by address.
  std::vector<std::string> variables;
  std::string name;                  ///< as NVRTC takes it
  std::vector<std::string> options;  ///< the build's, as NVRTC takes them
  FromSource from_source = FromSource::none;
  std::string text_hash;  ///< of the source's files, unless no variant is compiled from them
};

/// The constant in a variant's module that holds the address of NvccKernel::variables[index].
[[nodiscard]] inline std::string address_slot(std::size_t index) {
  return "hone_variable_" + std::to_string(index);
}

/// A program's text with all of the user's headers, so that what is compiled is what was hashed.
struct Source {
  /// The main file first. Their #include lines name one another through header_name().
  std::vector<SourceFile> files;
  /// Headers that a macro may name, as pairs of that name and header_name().
  std::vector<std::pair<std::string, std::string>> aliases;
  /// The user's include directories that hold CUDA's own headers, which NVRTC reads itself.
  std::vector<std::string> toolkit_dirs;
  /// Of the texts alone, so that it is the same wherever the files lie.
  std::string hash;
  /// NVRTC cannot compile it. The hash then covers the system's headers too.
  bool needs_nvcc = false;
  /// Where variants are made from PTX. The hash is then the kernel's, and the files may have no
  /// text.
  std::optional<NvccKernel> nvcc;
  /// The files that it is linked with. Its hash covers them, and they go to the same compiler.
  std::vector<Source> linked;

  [[nodiscard]] const std::string& path() const { return files.front().path; }
};

[[nodiscard]] inline std::string header_name(std::size_t index) {
  return "hone-header-" + std::to_string(index);
}

/// A parameter's place, from 0.
using Position = std::uint32_t;

/// A scalar argument, or a member of a struct argument, as a constant.
struct Fold {
  Position position = 0;
  std::uint32_t size = 0;
  std::uint64_t bits = 0;
  std::uint32_t offset = 0;  ///< in the argument

  friend bool operator==(const Fold&, const Fold&) = default;
};

/// An integer at a fixed place in a __constant__ variable.
struct Constant {
  std::string variable;  ///< as the source has it
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool is_whole = false;  ///< the variable has nothing else
  std::uint64_t bits = 0;

  friend bool operator==(const Constant&, const Constant&) = default;
};

/// Where a pointer lies among the arguments: it is one, or a member of one.
struct PointerPlace {
  Position position = 0;
  std::uint32_t offset = 0;

  friend auto operator<=>(const PointerPlace&, const PointerPlace&) = default;
};

/// The bytes that -align assumes.
inline constexpr std::uint64_t assumed_alignment = 16;

/// A kernel of the same parameters that inlines the user's, and tells the compiler more.
struct Wrapper {
  std::uint32_t parameters = 0;
  std::vector<Fold> folds;
  std::vector<Position> restricted;
  std::vector<Position> aligned;
  std::int64_t max_threads = 0;  ///< these three are 0 for no bound
  std::int64_t min_blocks = 0;
  std::int64_t max_registers = 0;
  bool spills_to_shared = false;
};

/// One rewriting of a kernel's PTX, by the name that it has in ptx/passes/.
struct PassStep {
  std::string name;
  std::vector<std::int64_t> arguments;

  friend bool operator==(const PassStep&, const PassStep&) = default;
};

/// The step that makes these constants in the PTX.
[[nodiscard]] inline PassStep folding(const std::vector<Fold>& folds) {
  PassStep step{"fold-arguments", {}};
  for (const Fold& fold : folds) {
    step.arguments.insert(step.arguments.end(), {fold.position, fold.offset, fold.size,
                                                 static_cast<std::int64_t>(fold.bits)});
  }
  return step;
}

/// A step of a pass that takes pointers.
[[nodiscard]] inline PassStep qualifying(const char* pass,
                                         const std::vector<PointerPlace>& places) {
  PassStep step{pass, {}};
  for (const auto& [position, offset] : places) {
    step.arguments.insert(step.arguments.end(), {position, offset});
  }
  return step;
}

/// What to make of a Source.
struct Recipe {
  std::string kernel;  ///< a C++ name; empty for none
  std::vector<std::string> options;
  /// User parameters and their values, as macros that only the user's own files see.
  std::vector<std::pair<std::string, std::string>> macros;
  std::optional<Wrapper> wrapper;
  /// Run in this order on the PTX that the rest compiles to.
  std::vector<PassStep> passes;
  /// A question for the compiler, as code that follows the source: see compile/probe.hpp.
  std::string probe;
};

}  // namespace hone

#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "hone/export.hpp"
#include "hone/inspection.hpp"
#include "hone/kernel.hpp"
#include "hone/options.hpp"
#include "hone/stream.hpp"

namespace hone {
namespace detail {
class ProgramState;
}

/// A file with its headers, as the CMake function hone_embed puts it into a program.
struct EmbeddedSource {
  const unsigned char* data = nullptr;
  std::size_t size = 0;
  const char* options = "";  ///< the target's macros and maths flags, one on each line
};

/// CUDA source, and the globals that its kernels share. Cheap to copy and thread-safe.
class HONE_API Program {
 public:
  /// Reads the file and the headers that it includes. Later edits do not reach this Program.
  [[nodiscard]] static Program from_file(const std::string& path, const Options& options = {});
  [[nodiscard]] static Program from_source(const std::string& text, const Options& options = {});
  /// It reads no file, and finds the same choices in the cache as from_file() would with
  /// the target's macros and maths flags. `options` beat those.
  [[nodiscard]] static Program from_embedded(const EmbeddedSource& source,
                                             const Options& options = {});

  /// `name` is any C++ name, such as "ns::wave<float, 4>". Where it fits several kernels, each
  /// launch gets the one that <<<>>> would. Throws CompileError if the source does not compile or
  /// has no such kernel. Needs no GPU.
  [[nodiscard]] Kernel kernel(const std::string& name, const KernelOptions& options = {}) const;
  /// Collective. One rank compiles for all, so the others need no compiler.
  [[nodiscard]] Kernel kernel(Team& team, const std::string& name,
                              const KernelOptions& options = {}) const;

  /// Such as "ns::wave(float*, int)", or "wave<...>" for a template. Needs no GPU.
  [[nodiscard]] std::vector<std::string> kernels() const;

  /// Writes the first `bytes` of a __constant__ or __device__ variable, in the current context
  /// and in `stream`'s order. `data` is host memory, and may be reused at once.
  template <detail::DefaultStream Default = detail::default_stream>
  void set_global(const std::string& name, const void* data, std::size_t bytes,
                  Stream stream = nullptr) const {
    write_global(name, data, bytes, detail::stream_or(stream, Default));
  }

  /// Waits for `stream`, and reads the first `bytes` of the variable.
  template <detail::DefaultStream Default = detail::default_stream>
  void get_global(const std::string& name, void* data, std::size_t bytes,
                  Stream stream = nullptr) const {
    read_global(name, data, bytes, detail::stream_or(stream, Default));
  }

  /// Compiles a kernel's variants and runs nothing. Needs no GPU.
  [[nodiscard]] Inspection inspect(const std::string& kernel,
                                   const InspectOptions& options = {}) const;

 private:
  explicit Program(std::shared_ptr<detail::ProgramState> state);

  void write_global(const std::string& name, const void* data, std::size_t bytes,
                    Stream stream) const;
  void read_global(const std::string& name, void* data, std::size_t bytes, Stream stream) const;

  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace hone

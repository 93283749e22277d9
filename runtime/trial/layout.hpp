#pragma once

#include <cuda.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/build.hpp"
#include "model/signature.hpp"

// Where a launch's memory lies and what it holds: plain values that go to the trial worker.
namespace hone {

struct Extent {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] std::uint64_t end() const { return address + bytes; }
  [[nodiscard]] bool holds(std::uint64_t at) const { return at >= address && at < end(); }
  friend bool operator==(const Extent&, const Extent&) = default;
};

/// What a kernel does with some memory, as far as its PTX shows.
enum class Use : std::uint8_t {
  any,
  output,  ///< it is written and never read
  sum,     ///< atomics update it, in no fixed order
};

/// Whole elements of one type.
struct View {
  Extent extent;
  std::vector<Run> element;  ///< none for plain bytes
  bool ignored = false;
  std::string label;  ///< such as "argument 2 (out)"
  Use use = Use::any;
};

/// A global that kernels write, which trials must restore and compare like any other memory.
struct GlobalView {
  std::string name;
  std::vector<Run> element;
};

/// What a kernel is given beside its memory.
struct Values {
  std::vector<Bytes> arguments;
  std::vector<GlobalValue> globals;
};

/// One of a program's variables, which the snapshot holds at its address.
struct Mirror {
  std::string symbol;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  bool is_written = false;
};

/// The module that an unedited program runs. Trials run it in place of the baseline's build, so
/// that variants are held against the program's own results and times.
struct Original {
  std::string symbol;
  Bytes image;  ///< it has its own copies of the variables
};

/// The application's settings for its context. Each is 0 where the kernel does not depend on it.
struct ContextLimits {
  std::uint64_t stack_bytes = 0;  ///< for each thread
  std::uint64_t heap_bytes = 0;
};

/// A texture or surface object, which trials make anew.
struct Texture {
  std::uint64_t handle = 0;
  Bytes description;
  std::vector<std::uint64_t> levels;  ///< the address that stands for each of its arrays
};

struct Layout {
  /// Whole pages at the application's addresses. The snapshot holds them back to back.
  std::vector<Extent> segments;
  /// Those of the segments that are pinned host memory.
  std::vector<Extent> pinned;
  /// They cover the segments, in order, unless the padding was dropped.
  std::vector<View> views;
  Values values;
  Values perturbed_values;
  std::vector<GlobalView> written_globals;
  std::vector<Mirror> variables;
  std::optional<Original> original;
  /// The application goes on using the GPU, whose clock therefore needs no warming up.
  bool is_gpu_busy = false;
  ContextLimits limits;
  std::vector<Texture> textures;

  [[nodiscard]] std::uint64_t bytes() const;
  /// Where an address of a segment lies in the snapshot.
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t address) const;
};

/// A typed pointer, which speaks for the memory from there to the next one.
struct Anchor {
  std::uint64_t address = 0;
  std::vector<Run> element;
  std::string label;
  Use use = Use::any;
};

/// A texture's array, and the addresses that stand for it.
struct ArrayCopy {
  CUarray array = nullptr;
  Extent packed;
};

/// The memory that a launch can reach.
struct Reachable {
  std::vector<Extent> extents;
  std::vector<Anchor> anchors;
  std::vector<Extent> ignored;
  /// Some of it the kernel may never touch, so the application may free that once the launch
  /// returns.
  bool has_guesses = false;
  std::vector<Extent> pinned;  ///< of the extents
  std::vector<Texture> textures;
  std::vector<ArrayCopy> arrays;
};

[[nodiscard]] std::uint64_t size_of(const std::vector<Run>& element);

/// Sorted, with those that overlap made one.
[[nodiscard]] std::vector<Extent> merged(std::vector<Extent> extents);

/// Widened to page boundaries, with those that then touch made one.
[[nodiscard]] std::vector<Extent> whole_pages(const std::vector<Extent>& sorted,
                                              std::uint64_t page_size);

/// Fills in the segments and the views.
[[nodiscard]] Layout lay_out(const Reachable& reachable, std::uint64_t page_size);

/// Leaves out the views of what only shares a page with the launch's memory.
void drop_padding(Layout& layout);

}  // namespace hone

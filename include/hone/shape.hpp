#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "hone/argument.hpp"
#include "hone/parameters.hpp"
#include "hone/stream.hpp"

namespace hone {

/// One to three sizes: integers of any type, or a dim3.
struct Dim {
  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;

  constexpr Dim() = default;

  // NOLINTBEGIN(google-explicit-constructor): these convert as they do in <<<>>>.
  template <class X, class Y = int, class Z = int,
            std::enable_if_t<
                std::is_integral_v<X> && std::is_integral_v<Y> && std::is_integral_v<Z>, int> = 0>
  constexpr Dim(X nx, Y ny = 1, Z nz = 1)
      : x(static_cast<std::int64_t>(nx)),
        y(static_cast<std::int64_t>(ny)),
        z(static_cast<std::int64_t>(nz)) {}

  template <class Dim3, class = decltype(std::declval<const Dim3&>().z)>
  constexpr Dim(const Dim3& sizes) : Dim(sizes.x, sizes.y, sizes.z) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] constexpr std::int64_t count() const { return x * y * z; }

  friend constexpr bool operator==(const Dim& a, const Dim& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  friend constexpr bool operator!=(const Dim& a, const Dim& b) { return !(a == b); }
};

namespace detail {

inline constexpr std::size_t max_keys = 4;

struct MemoryHint {
  std::uint64_t address = 0;
  std::size_t bytes = 0;
  HostType element;
  bool ignored = false;
};

/// Copies share the list, so that a launch can copy a shape without allocating.
class MemoryHints {
 public:
  [[nodiscard]] bool empty() const noexcept { return list_ == nullptr; }
  [[nodiscard]] const MemoryHint* begin() const noexcept {
    return empty() ? nullptr : list_->data();
  }
  [[nodiscard]] const MemoryHint* end() const noexcept {
    return empty() ? nullptr : list_->data() + list_->size();
  }

  void push_back(const MemoryHint& hint) {
    std::vector<MemoryHint> longer(begin(), end());
    longer.push_back(hint);
    list_ = std::make_shared<const std::vector<MemoryHint>>(std::move(longer));
  }

 private:
  std::shared_ptr<const std::vector<MemoryHint>> list_;
};

/// What ties a launch's blocks together.
struct LaunchAttributes {
  static constexpr std::uint8_t bad_size = 255;

  bool is_cooperative = false;
  std::uint8_t cluster_x = 0;  // all 0 without cluster()
  std::uint8_t cluster_y = 0;
  std::uint8_t cluster_z = 0;

  [[nodiscard]] constexpr Dim cluster() const { return {cluster_x, cluster_y, cluster_z}; }
  [[nodiscard]] constexpr bool has_cluster() const { return cluster_x != 0; }
  [[nodiscard]] constexpr bool empty() const { return !is_cooperative && !has_cluster(); }
};

struct ShapeData {
  Dim extent;  // threads, or blocks if the block is fixed
  Dim block;
  bool block_is_fixed = false;
  bool has_grid_stride = false;
  LaunchAttributes attributes;
  std::int64_t min_block = 0;  // both 0 without block_limits()
  std::int64_t max_block = 0;
  std::size_t shared_bytes = 0;
  std::size_t shared_bytes_per_thread = 0;
  std::array<std::uint64_t, max_keys> keys{};
  Stream stream = nullptr;
  MemoryHints hints;
};

}  // namespace detail

/// How to launch. Start from threads() or grid(); each method returns a changed copy.
class Shape {
 public:
  explicit Shape(detail::ShapeData data) : data_(std::move(data)) {}

  /// Null is the default stream of the unit that launches.
  [[nodiscard]] Shape stream(Stream queue) const {
    return with([&](auto& shape) { shape.stream = queue; });
  }

  /// Dynamic shared memory for each block.
  [[nodiscard]] Shape shared_bytes(std::size_t bytes) const {
    return with([&](auto& shape) { shape.shared_bytes = bytes; });
  }

  /// More dynamic shared memory, for each thread of whichever block is launched.
  [[nodiscard]] Shape shared_bytes_per_thread(std::size_t bytes) const {
    return with([&](auto& shape) { shape.shared_bytes_per_thread = bytes; });
  }

  /// The kernel is right for any power-of-two block of `fewest` to `most` threads, even though it
  /// uses shared memory, barriers or shuffles.
  [[nodiscard]] Shape block_limits(std::int64_t fewest, std::int64_t most) const {
    return with([&](auto& shape) {
      shape.min_block = fewest;
      shape.max_block = most;
    });
  }

  /// The kernel loops over its one-dimensional range in steps of the grid, so fewer threads will
  /// do.
  [[nodiscard]] Shape grid_stride() const {
    return with([&](auto& shape) { shape.has_grid_stride = true; });
  }

  /// All blocks run at once, as grid.sync() needs. It goes with grid().
  [[nodiscard]] Shape cooperative() const {
    return with([&](auto& shape) { shape.attributes.is_cooperative = true; });
  }

  /// The blocks run in clusters of this many. It goes with grid(), whose size is still in blocks.
  [[nodiscard]] Shape cluster(Dim blocks) const {
    const auto narrow = [](std::int64_t size) {
      constexpr std::uint8_t bad = detail::LaunchAttributes::bad_size;
      return size >= 1 && size < bad ? static_cast<std::uint8_t>(size) : bad;
    };
    return with([&](auto& shape) {
      shape.attributes.cluster_x = narrow(blocks.x);
      shape.attributes.cluster_y = narrow(blocks.y);
      shape.attributes.cluster_z = narrow(blocks.z);
    });
  }

  /// Sizes that the shape does not show. Each power of two of each is tuned by itself.
  template <class... Sizes>
  [[nodiscard]] Shape key(Sizes... sizes) const {
    static_assert(sizeof...(Sizes) <= detail::max_keys, "key() takes at most four sizes");
    static_assert((std::is_integral_v<Sizes> && ...), "key() takes integers");
    return with([&](auto& shape) { shape.keys = {static_cast<std::uint64_t>(sizes)...}; });
  }

  /// Memory that the kernel reaches in a way that hone cannot follow.
  template <class... Ts>
  [[nodiscard]] Shape uses(Span<Ts>... memory) const {
    return with([&](auto& shape) { (shape.hints.push_back(hint(memory, false)), ...); });
  }

  /// Scratch memory, whose contents after the launch do not matter.
  template <class... Ts>
  [[nodiscard]] Shape ignores(Span<Ts>... memory) const {
    return with([&](auto& shape) { (shape.hints.push_back(hint(memory, true)), ...); });
  }

  [[nodiscard]] const detail::ShapeData& data() const noexcept { return data_; }

 private:
  template <class Change>
  [[nodiscard]] Shape with(Change change) const {
    Shape changed = *this;
    change(changed.data_);
    return changed;
  }

  template <class T>
  static detail::MemoryHint hint(Span<T> memory, bool ignored) {
    return {reinterpret_cast<std::uintptr_t>(memory.data), memory.bytes, detail::host_type<T>(),
            ignored};
  }

  detail::ShapeData data_;
};

/// What a launch takes first: a Shape, or a function from ParameterValues to one, which is called
/// at each launch. It refers to either and copies neither.
class ShapeSource {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers pass the shape or the function itself.
  ShapeSource(const Shape& shape) noexcept : target_(&shape) {}

  template <
      class Function,
      std::enable_if_t<std::is_invocable_r_v<Shape, const Function&, const ParameterValues&> &&
                           !std::is_function_v<Function>,
                       int> = 0>
  ShapeSource(const Function& function) noexcept
      : target_(&function), call_([](const void* target, const ParameterValues& values) -> Shape {
          return (*static_cast<const Function*>(target))(values);
        }) {}
  // NOLINTEND(google-explicit-constructor)

  /// Null for a function.
  [[nodiscard]] const Shape* fixed() const noexcept {
    return call_ == nullptr ? static_cast<const Shape*>(target_) : nullptr;
  }
  [[nodiscard]] Shape operator()(const ParameterValues& values) const {
    return call_ == nullptr ? *fixed() : call_(target_, values);
  }

 private:
  const void* target_;
  Shape (*call_)(const void*, const ParameterValues&) = nullptr;
};

/// At least this many threads, in blocks that hone picks. The kernel must guard its bounds.
[[nodiscard]] inline Shape threads(Dim extent) {
  detail::ShapeData shape;
  shape.extent = extent;
  return Shape(std::move(shape));
}

template <class X, class Y, class Z = int>
[[nodiscard]] Shape threads(X nx, Y ny, Z nz = 1) {
  return threads(Dim(nx, ny, nz));
}

/// Exactly as <<<blocks, block>>>.
[[nodiscard]] inline Shape grid(Dim blocks, Dim block) {
  detail::ShapeData shape;
  shape.extent = blocks;
  shape.block = block;
  shape.block_is_fixed = true;
  return Shape(std::move(shape));
}

}  // namespace hone

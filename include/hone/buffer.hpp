#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "hone/argument.hpp"
#include "hone/error.hpp"
#include "hone/export.hpp"

namespace hone {
namespace detail {

/// Zeroed memory in the current context.
[[nodiscard]] HONE_API std::shared_ptr<void> allocate(std::size_t count, std::size_t element_size);
HONE_API void upload(void* device, const void* host, std::size_t bytes);
HONE_API void download(void* host, const void* device, std::size_t bytes);

}  // namespace detail

/// GPU memory for programs that do not use the CUDA runtime. Kernels take any device pointer, so
/// others have no need of it. Its copies wait for all work in the current context.
template <class T>
class Buffer {
  static_assert(detail::is_plain_data<T>, "a buffer's elements are copied as bytes");

 public:
  /// `count` elements, all bytes zero.
  explicit Buffer(std::size_t count) : memory_(detail::allocate(count, sizeof(T))), size_(count) {}
  explicit Buffer(const std::vector<T>& values) : Buffer(values.size()) { write(values); }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  ~Buffer() = default;

  [[nodiscard]] T* data() const noexcept { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const noexcept { return memory_ ? size_ : 0; }

  void write(const std::vector<T>& values) {
    if (values.size() != size()) {
      throw ArgumentError("cannot write " + std::to_string(values.size()) +
                          " elements to a buffer of " + std::to_string(size()));
    }
    detail::upload(data(), values.data(), size() * sizeof(T));
  }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size());
    detail::download(values.data(), data(), size() * sizeof(T));
    return values;
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_;
};

}  // namespace hone

#pragma once

#include <stdexcept>
#include <string>

#include "hone/shape.hpp"

// What an application does with the driver by itself, beside hone.
namespace hone::test {

/// One of those that raw_driver.cpp lists, at the version given there.
[[nodiscard]] void* find_driver_function(const char* name);

/// The arguments must have just the types that the function takes.
template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(find_driver_function(name));
  if (const int result = function(arguments...); result != 0) {
    throw std::runtime_error(std::string(name) + " failed with " + std::to_string(result));
  }
}

/// A stream of the current context that does not wait for the default one.
class OwnStream {
 public:
  OwnStream();
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream();

  [[nodiscard]] Stream get() const { return stream_; }

  void begin_capture() const;
  /// Gives the CUgraph. Throws if anything has spoilt the capture.
  void* end_capture() const;

 private:
  Stream stream_ = nullptr;
};

}  // namespace hone::test

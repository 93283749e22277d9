#pragma once

#include <stdexcept>
#include <string>

#include "hone/export.hpp"

namespace hone {

class HONE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A HONE_ variable, a flag or a setting has a value that hone cannot use.
class HONE_API SettingError : public Error {
 public:
  using Error::Error;
};

/// The source cannot be read or compiled, or has no such kernel or global.
class HONE_API CompileError : public Error {
 public:
  using Error::Error;
};

/// A launch's arguments or shape do not fit the kernel.
class HONE_API ArgumentError : public Error {
 public:
  using Error::Error;
};

/// The machine lacks something: the driver, a GPU, an NVRTC for that GPU, or hone-worker.
class HONE_API UnavailableError : public Error {
 public:
  using Error::Error;
};

/// Under Mode::require, the cache has no choice. The message says how the nearest one differs.
class HONE_API MissError : public Error {
 public:
  using Error::Error;
};

/// A call to the CUDA driver failed.
class HONE_API DriverError : public Error {
 public:
  DriverError(const std::string& message, int code) : Error(message), code_(code) {}

  /// The CUresult.
  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

}  // namespace hone

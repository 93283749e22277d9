#pragma once

#include <stdexcept>

namespace hone::cli {

/// The command line is wrong, which is exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hone::cli

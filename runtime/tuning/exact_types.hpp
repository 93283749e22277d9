#pragma once

#include <mutex>
#include <set>
#include <span>
#include <utility>

#include "tuning/program_state.hpp"

namespace hone {

/// Checks that an argument with a copy constructor is of its parameter's very type. <<<>>> would
/// convert any other, such as Eigen's `a + b`, whose bytes are the addresses of its operands.
class ExactTypes {
 public:
  ExactTypes(const detail::ProgramState& program, const KernelSpec& spec,
             const Signature& signature)
      : program_(program), spec_(spec), signature_(signature) {}

  /// Throws ArgumentError. The arguments must have passed the Binder.
  void check(std::span<const Argument> arguments) const {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].data().type.has_own_copy) {
        check(i, arguments[i].data().spelling);
      }
    }
  }

 private:
  void check(std::size_t position, detail::Spelling type) const;

  const detail::ProgramState& program_;
  const KernelSpec& spec_;
  const Signature& signature_;
  mutable std::mutex mutex_;
  mutable std::set<std::pair<std::size_t, const char*>> agreed_;
};

}  // namespace hone

#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "tuning/program_state.hpp"

namespace hone {

/// Supplies what a launch leaves out. The compiler is asked when a launch first does so.
class DefaultArguments {
 public:
  DefaultArguments(const detail::ProgramState& program, const KernelSpec& spec,
                   const Signature& signature)
      : program_(program),
        spec_(spec),
        signature_(signature),
        tails_(signature.parameters.size()) {}

  /// `given` must be fewer than the kernel takes. Throws ArgumentError unless the rest have
  /// defaults.
  [[nodiscard]] std::vector<Argument> complete(std::span<const Argument> given) const;

 private:
  using Tail = std::vector<Bytes>;

  [[nodiscard]] std::vector<std::optional<Bytes>> evaluate(std::size_t given) const;
  [[nodiscard]] Tail find_tail(std::size_t given) const;

  const detail::ProgramState& program_;
  const KernelSpec& spec_;
  const Signature& signature_;
  mutable std::vector<std::atomic<const Tail*>> tails_;  ///< by the number that is given
  mutable std::mutex mutex_;
  mutable std::deque<Tail> found_;
};

}  // namespace hone

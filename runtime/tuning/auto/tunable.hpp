#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "trial/call.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

/// All that a tuning needs of a kernel and that takes a compiler to find out.
struct Prepared {
  KernelSpec spec;
  Signature signature;
  SharedBuild baseline;
  /// It names memory that an argument may point into too.
  bool names_memory = false;
};

/// A program's variants hold its variables' addresses, which say nothing of what those hold.
[[nodiscard]] inline LaunchInfo with_globals_of(const Prepared& prepared, LaunchInfo facts) {
  if (prepared.spec.source->nvcc) {
    facts.has_pointers_in_globals = prepared.names_memory;
  }
  return facts;
}

/// A kernel in one context, as the library or `hone nvcc` knows it.
class Tunable {
 public:
  virtual ~Tunable() = default;

  /// Enough to find its choices.
  [[nodiscard]] virtual const KernelSpec& spec() const = 0;
  [[nodiscard]] virtual std::vector<std::uint64_t> parameter_sizes() const = 0;
  /// Why it can have no variants; empty if it can.
  [[nodiscard]] virtual std::string obstacle() const { return {}; }

  /// It makes no call to the driver, so any thread may run it. What a tuning can do without is
  /// given up at the deadline. Throws Error.
  [[nodiscard]] virtual std::shared_ptr<const Prepared> prepare(const std::string& target,
                                                                const Patience& patience) = 0;
  /// The code that the application runs, where that is not the baseline's build itself.
  [[nodiscard]] virtual std::optional<Original> original() const { return std::nullopt; }
  /// The application's own, which variants reach by address.
  [[nodiscard]] virtual std::vector<Mirror> variables(const Prepared& /*prepared*/) const {
    return {};
  }
};

}  // namespace hone

#pragma once

#include "tuning/auto/tunable.hpp"
#include "tuning/steps/preparation.hpp"
#include "tuning/steps/tuner.hpp"

namespace hone {

/// A kernel of a Program, whose types are known from the start.
class LibraryKernel final : public Tunable {
 public:
  explicit LibraryKernel(const KernelRef& kernel) : kernel_(kernel) {}

  [[nodiscard]] const KernelSpec& spec() const override { return kernel_.spec; }

  [[nodiscard]] std::vector<std::uint64_t> parameter_sizes() const override {
    std::vector<std::uint64_t> sizes;
    sizes.reserve(kernel_.signature.parameters.size());
    for (const Named& parameter : kernel_.signature.parameters) {
      sizes.push_back(kernel_.signature.types[parameter.type].size);
    }
    return sizes;
  }

  [[nodiscard]] std::shared_ptr<const Prepared> prepare(const std::string& target,
                                                        const Patience& patience) override {
    const KernelSpec& own = kernel_.spec;
    SharedBuild baseline =
        build_now(kernel_.engine.compiler(), own.source, own.pinned.baseline_recipe(), target,
                  {.cancel = patience.cancel});
    return std::make_shared<const Prepared>(Prepared{own, kernel_.signature, std::move(baseline)});
  }

 private:
  KernelRef kernel_;
};

}  // namespace hone

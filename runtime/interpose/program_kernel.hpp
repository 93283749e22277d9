#pragma once

#include <mutex>

#include "model/nvcc_unit.hpp"
#include "tuning/auto/tunable.hpp"
#include "tuning/engine.hpp"

namespace hone {

/// A kernel of an unedited program, as the CUDA runtime has loaded it into one context.
class ProgramKernel final : public Tunable {
 public:
  struct Loaded {
    std::shared_ptr<const UnitIndex> index;
    std::size_t place = 0;  ///< among the index's kernels
    std::string_view fatbin;
    std::vector<Mirror> variables;
    std::string obstacle;
  };

  ProgramKernel(Engine& engine, Loaded loaded);

  [[nodiscard]] const KernelSpec& spec() const override { return spec_; }
  [[nodiscard]] std::vector<std::uint64_t> parameter_sizes() const override {
    return indexed().parameter_sizes;
  }
  [[nodiscard]] std::string obstacle() const override { return loaded_.obstacle; }
  [[nodiscard]] std::shared_ptr<const Prepared> prepare(const std::string& target,
                                                        const Patience& patience) override;
  [[nodiscard]] std::optional<Original> original() const override;
  [[nodiscard]] std::vector<Mirror> variables(const Prepared& prepared) const override;

 private:
  [[nodiscard]] const IndexedKernel& indexed() const {
    return loaded_.index->kernels[loaded_.place];
  }

  Engine& engine_;
  Loaded loaded_;
  KernelSpec spec_;
  std::mutex mutex_;
  std::shared_ptr<const Prepared> prepared_;
};

}  // namespace hone

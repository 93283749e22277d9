#include "interpose/program_kernel.hpp"

#include "interpose/routes.hpp"
#include "interpose/unit_store.hpp"
#include "support/demangle.hpp"

namespace hone {

ProgramKernel::ProgramKernel(Engine& engine, Loaded loaded)
    : engine_(engine), loaded_(std::move(loaded)) {
  const Configuration& configuration = engine.configuration();
  spec_ = {std::make_shared<const Source>(
               Source{.files = {{loaded_.index->path}}, .hash = indexed().hash}),
           engine.pin(kernel_name(indexed().symbol), {}), configuration.precision_for({}),
           configuration.budget_for({}), configuration.delay_for({})};
  // The kernel has been compiled, with the build's own.
  spec_.pinned.pins.options.clear();
  spec_.pinned.pins.dropped.clear();
  spec_.pinned.shown_options.clear();
}

std::shared_ptr<const Prepared> ProgramKernel::prepare(const std::string& target,
                                                       const Patience& patience) {
  const std::lock_guard lock(mutex_);
  if (!prepared_) {
    NvccUnit unit = find_unit(*loaded_.index);
    prepared_ = std::make_shared<const Prepared>(prepare_routes(
        engine_, spec_, std::move(unit.kernels[loaded_.place]), unit.source, target, patience));
  }
  return prepared_;
}

std::optional<Original> ProgramKernel::original() const {
  if (loaded_.fatbin.empty()) {
    return std::nullopt;
  }
  return Original{indexed().symbol, copy_bytes(loaded_.fatbin.data(), loaded_.fatbin.size())};
}

std::vector<Mirror> ProgramKernel::variables(const Prepared& prepared) const {
  std::vector<Mirror> variables = loaded_.variables;
  for (Mirror& variable : variables) {
    variable.is_written = std::ranges::count(prepared.baseline->traits.globals_written,
                                             source_name(variable.symbol)) != 0;
  }
  return variables;
}

}  // namespace hone

#include "hone/kernel.hpp"

#include "service/kernel_state.hpp"

namespace hone {

Kernel::Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

const std::string& Kernel::name() const noexcept { return state_->name(); }

std::vector<Parameter> Kernel::signature() const { return state_->signature().public_parameters(); }

void Kernel::retune() const { state_->retune(); }

bool Kernel::take_over() const { return state_->take_over(); }

Report Kernel::tune(Team& team, const ShapeSource& shape,
                    const std::vector<Argument>& arguments) const {
  return state_->tune(team, shape, arguments);
}

[[gnu::hot]] void Kernel::launch_list(const ShapeSource& shape, const Argument* arguments,
                                      std::size_t count) const {
  state_->launch(shape, {arguments, count});
}

Report Kernel::tune_list(const ShapeSource& shape, const Argument* arguments,
                         std::size_t count) const {
  return state_->tune(shape, {arguments, count});
}

}  // namespace hone

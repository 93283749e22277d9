#include "hone/kernel.hpp"

#include "team/collective.hpp"
#include "tuning/kernel_state.hpp"

namespace hone {
namespace {

using detail::DefaultStream;

/// Hands `use` the shape with the calling unit's default stream in place of a null one.
template <class Use>
auto with_stream(const ShapeSource& source, DefaultStream otherwise, Use use) {
  const Shape* const fixed = source.fixed();
  if (otherwise == DefaultStream::legacy || (fixed != nullptr && fixed->data().stream != nullptr)) {
    return use(source);
  }
  const auto completed = [otherwise](const Shape& shape) {
    return shape.stream(detail::stream_or(shape.data().stream, otherwise));
  };
  if (fixed != nullptr) {
    return use(completed(*fixed));
  }
  return use([&](const ParameterValues& values) { return completed(source(values)); });
}

}  // namespace

Kernel::Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

const std::string& Kernel::name() const noexcept { return state_->name(); }

std::vector<Parameter> Kernel::signature() const { return state_->signature().public_parameters(); }

void Kernel::retune() const { state_->retune(); }

bool Kernel::take_over() const { return state_->take_over(); }

[[gnu::hot]] void Kernel::launch_list(const ShapeSource& shape, const Argument* arguments,
                                      std::size_t count, DefaultStream otherwise) const {
  with_stream(shape, otherwise,
              [state = state_.get(), arguments, count](const ShapeSource& source) {
                state->launch(source, {arguments, count});
              });
}

Report Kernel::tune_list(const ShapeSource& shape, const Argument* arguments, std::size_t count,
                         DefaultStream otherwise) const {
  return with_stream(shape, otherwise, [&](const ShapeSource& source) {
    return state_->tune(source, {arguments, count});
  });
}

Report Kernel::tune_list(Team& team, const ShapeSource& shape, const Argument* arguments,
                         std::size_t count, DefaultStream otherwise) const {
  return with_stream(shape, otherwise, [&](const ShapeSource& source) {
    return tune_together(team, *state_, source, {arguments, count});
  });
}

}  // namespace hone

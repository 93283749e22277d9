#include "hone/kernel.hpp"

#include "team/collective.hpp"
#include "tuning/kernel_family.hpp"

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

detail::KernelState& member_for(detail::KernelFamily& family, std::span<const Argument> arguments,
                                bool are_typed) {
  return family.only() == nullptr && are_typed ? family.deduce(arguments) : family.named();
}

}  // namespace

Kernel::Kernel(std::shared_ptr<detail::KernelFamily> family)
    : family_(std::move(family)), only_(family_->only()) {}

const std::string& Kernel::name() const noexcept { return family_->name(); }

std::vector<Parameter> Kernel::signature() const {
  return family_->named().signature().public_parameters();
}

void Kernel::retune() const { family_->retune(); }

bool Kernel::take_over() const {
  return only_ != nullptr ? only_->take_over() : family_->take_over();
}

[[gnu::hot]] void Kernel::launch_list(const ShapeSource& shape, const Argument* arguments,
                                      std::size_t count, bool are_typed,
                                      DefaultStream otherwise) const {
  detail::KernelState* const state =
      only_ != nullptr ? only_ : &member_for(*family_, {arguments, count}, are_typed);
  with_stream(shape, otherwise, [state, arguments, count](const ShapeSource& source) {
    state->launch(source, {arguments, count});
  });
}

Report Kernel::tune_list(const ShapeSource& shape, const Argument* arguments, std::size_t count,
                         bool are_typed, DefaultStream otherwise) const {
  return with_stream(shape, otherwise, [&](const ShapeSource& source) {
    return member_for(*family_, {arguments, count}, are_typed).tune(source, {arguments, count});
  });
}

Report Kernel::tune_list(Team& team, const ShapeSource& shape, const Argument* arguments,
                         std::size_t count, bool are_typed, DefaultStream otherwise) const {
  const auto find = [&]() -> detail::KernelState& {
    return member_for(*family_, {arguments, count}, are_typed);
  };
  return with_stream(shape, otherwise, [&](const ShapeSource& source) {
    return tune_together(team, find, source, {arguments, count});
  });
}

}  // namespace hone

#include "dispatch/shortcut.hpp"

#include <bit>
#include <cstring>

namespace hone {
namespace {

using detail::ArgumentData;

/// But for the stream. Hints are not compared, so neither may have any.
bool are_same(const ShapeData& a, const ShapeData& b) {
  // This stops compiling when a shape has a new field.
  // NOLINTBEGIN(misc-misplaced-const)
  const auto& [extent, block, is_fixed, strides, attributes, min_block, most, shared, per_thread,
               keys, stream, hints] = a;
  // NOLINTEND(misc-misplaced-const)
  return extent == b.extent && block == b.block && is_fixed == b.block_is_fixed &&
         strides == b.has_grid_stride && min_block == b.min_block && most == b.max_block &&
         shared == b.shared_bytes && per_thread == b.shared_bytes_per_thread &&
         keys[0] == b.keys[0] && keys[1] == b.keys[1] && keys[2] == b.keys[2] &&
         keys[3] == b.keys[3] && hints.empty() &&
         std::memcmp(&attributes, &b.attributes, sizeof attributes) == 0;
}

/// Whether a parameter lies at the next multiple of its size. A struct's alignment is not known.
bool is_scalar(const Type& type) {
  return is_integer(type.kind) || type.kind == TypeKind::boolean ||
         type.kind == TypeKind::floating || type.kind == TypeKind::pointer;
}

}  // namespace

std::optional<Shortcut::From> Shortcut::source_of(const ArgumentData& given, const Type& wanted) {
  const TypeKind kind = given.type.kind;
  if (kind == TypeKind::unknown && given.record == nullptr) {
    return From::bits;
  }
  if (kind == TypeKind::record || kind == TypeKind::unknown) {
    return wanted.kind == TypeKind::record ? std::optional(From::record) : std::nullopt;
  }
  if (kind == TypeKind::floating && wanted.kind == kind) {
    return wanted.size == sizeof(float) ? From::real_as_float : From::real;
  }
  if (is_integer(kind) && wanted.kind == TypeKind::pointer) {
    return From::address;
  }
  const bool is_as_it_is = is_integer(kind) ? is_integer(wanted.kind) : kind == wanted.kind;
  return is_as_it_is ? std::optional(From::bits) : std::nullopt;
}

std::unique_ptr<const Shortcut> Shortcut::make(const std::atomic<const Plan*>& settled,
                                               const Plan& plan, const Plan::Selection& selection,
                                               const Request& request, const Signature& signature) {
  const std::span<const Argument> arguments = request.passed.given;
  // A later variant is right only where the guards before it fail.
  if (selection.route != 0 || request.source.fixed() == nullptr || !request.constraints.empty() ||
      !request.shape.hints.empty() || arguments.size() > max_arguments) {
    return nullptr;
  }
  std::unique_ptr<Shortcut> made(new Shortcut);
  std::size_t end = 0;
  // The driver takes no buffer for a cooperative launch.
  bool packs =
      !selection.geometry.adds_arguments() && !selection.geometry.attributes.is_cooperative;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ArgumentData& given = arguments[i].data();
    const Type& wanted = signature.types[signature.parameters[i].type];
    const auto from = source_of(given, wanted);
    // Two such classes of one size would look alike here.
    if (!from || given.type.has_own_copy) {
      return nullptr;
    }
    const std::size_t size = is_scalar(wanted) ? wanted.size : sizeof(std::uint64_t);
    const std::size_t offset = (end + size - 1) / size * size;
    made->expected_[i] = {.type = given.type,
                          .element = given.element,
                          .from = *from,
                          .offset = static_cast<std::uint16_t>(offset)};
    end = offset + size;
    packs = packs && is_scalar(wanted);
  }
  made->packed_bytes_ = packs ? end : 0;
  const Plan::Route& route = plan.first_route();
  made->settled_ = &settled;
  made->plan_ = &plan;
  made->context_ = plan.modules().context();
  made->modules_ = &plan.modules();
  made->entry_ = route.entry;
  made->geometry_ = selection.geometry;
  made->shape_ = request.shape;
  made->guard_ = route.guard;
  made->count_ = arguments.size();
  return made;
}

[[gnu::hot]] bool Shortcut::launch(const ShapeData& shape,
                                   std::span<const Argument> arguments) const {
  // The same shape has the same geometry, and keeps what the guard asks of a shape.
  if (settled_->load(std::memory_order_acquire) != plan_ || arguments.size() != count_ ||
      !are_same(shape, shape_)) {
    return false;
  }
  alignas(std::uint64_t) std::array<std::byte, max_arguments * sizeof(std::uint64_t)> packed;
  std::array<void*, max_arguments> bound;
  for (std::size_t i = 0; i < count_; ++i) {
    const ArgumentData& given = arguments[i].data();
    const Expected& expected = expected_[i];
    const std::uint64_t value = expected.from == From::real_as_float
                                    ? std::bit_cast<std::uint32_t>(static_cast<float>(given.real))
                                : expected.from == From::real
                                    ? std::bit_cast<std::uint64_t>(given.real)
                                    : given.bits;
    // The next value overwrites what is too much.
    std::memcpy(&packed[expected.offset], &value, sizeof value);
    bound[i] =
        expected.from == From::record ? const_cast<void*>(given.record) : &packed[expected.offset];
    if (given.type != expected.type || given.element != expected.element ||
        (expected.from == From::address && !given.may_be_address)) {
      return false;
    }
  }
  if (cuda::enter_context() != context_ || cuda::is_captured(shape.stream) ||
      !guard_.holds({arguments, bound.data()})) {
    return false;
  }
  // The driver takes less time over one buffer than over a pointer to each value.
  std::size_t bytes = packed_bytes_;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, packed.data(),
                             CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  plan_->check(
      modules_->launch(entry_, geometry_, shape.stream, bytes == 0 ? bound.data() : nullptr,
                       bytes != 0 ? extra.data() : nullptr),
      geometry_);
  return true;
}

}  // namespace hone

#include "interpose/variables.hpp"

#include "cuda/device.hpp"
#include "interpose/abi.h"

namespace hone {
namespace {

static_assert(foldable_constant_bytes <= HONE_FOLLOWED_BYTES);

struct VariableCopies {
  std::mutex mutex;
  /// By context, and then by address.
  std::map<std::uint64_t, std::map<std::uint64_t, std::shared_ptr<VariableCopy>>> of;
};

VariableCopies& variable_copies() {
  // Never destroyed, since static objects may copy until the very end.
  static auto* const copies = new VariableCopies;
  return *copies;
}

}  // namespace

std::shared_ptr<VariableCopy> copy_of_variable(std::uint64_t context, std::uint64_t address) {
  const std::lock_guard lock(variable_copies().mutex);
  std::shared_ptr<VariableCopy>& copy = variable_copies().of[context][address];
  copy = copy ? copy : std::make_shared<VariableCopy>();
  return copy;
}

void forget_variables_of_context() {
  const std::lock_guard lock(variable_copies().mutex);
  // With no copy made, the driver may not be loaded.
  if (const auto context = variable_copies().of.empty() ? std::nullopt : cuda::current_context()) {
    variable_copies().of.erase(*context);
  }
}

void note_variable_written(const void* variable, std::size_t offset, const void* source,
                           std::size_t bytes) noexcept {
  try {
    if (const auto context = cuda::current_context()) {
      // The runtime takes a pointer to the GPU's memory whatever direction the copy names. Pinned
      // memory may be given by its address on the GPU, or be filled only when the copy runs.
      const bool is_readable =
          cuda::place_of(reinterpret_cast<CUdeviceptr>(source), 0) == cuda::Place::nowhere;
      copy_of_variable(*context, reinterpret_cast<std::uint64_t>(variable))
          ->note_write(offset, is_readable ? source : nullptr, bytes);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): variants check for themselves
  }
}

}  // namespace hone

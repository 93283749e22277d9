#include "interpose/variables.hpp"

#include "cuda/device.hpp"

namespace hone {

std::shared_ptr<VariableCopy> copy_of_variable(std::uint64_t context, std::uint64_t address) {
  // Never destroyed, since static objects may copy until the very end.
  static auto* const mutex = new std::mutex;
  static auto* const copies =
      new std::map<std::pair<std::uint64_t, std::uint64_t>, std::shared_ptr<VariableCopy>>;
  const std::lock_guard lock(*mutex);
  std::shared_ptr<VariableCopy>& copy = (*copies)[{context, address}];
  copy = copy ? copy : std::make_shared<VariableCopy>();
  return copy;
}

void note_variable_written(const void* variable, std::size_t offset, const void* source,
                           std::size_t bytes) noexcept {
  try {
    if (const auto context = cuda::current_context()) {
      // The runtime takes a pointer to the GPU's memory whatever direction the copy names.
      const cuda::Place place = cuda::place_of(reinterpret_cast<CUdeviceptr>(source), 0);
      const bool is_readable = place == cuda::Place::nowhere || place == cuda::Place::pinned;
      copy_of_variable(*context, reinterpret_cast<std::uint64_t>(variable))
          ->note_write(offset, is_readable ? source : nullptr, bytes);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): variants check for themselves
  }
}

}  // namespace hone

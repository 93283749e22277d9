#include "interpose/registry.hpp"

#include "hone/error.hpp"
#include "model/codec.hpp"

namespace hone {

std::shared_ptr<const UnitIndex> RegisteredUnit::index() const {
  std::call_once(decoded_, [this] {
    const std::string_view bytes(static_cast<const char*>(unit_.index), unit_.index_bytes);
    try {
      index_ = std::make_shared<const UnitIndex>(decode<UnitIndex>(bytes));
    } catch (const Error&) {
      index_ = std::make_shared<const UnitIndex>();
    }
  });
  return index_;
}

void Registry::insert(const void* key, RegisteredKernel* kernel) {
  const auto put = [](const Table& table, const void* at, RegisteredKernel* value) {
    const Slot& slot = slot_for(table, at);
    slot.kernel = value;
    slot.key = at;
  };
  const Table* const old = table_.load();
  if (old == nullptr || 2 * (count_ + 1) > old->size()) {
    const Table& larger = tables_.emplace_back(old != nullptr ? 4 * old->size() : 256);
    for (std::size_t i = 0; old != nullptr && i < old->size(); ++i) {
      if (const Slot& slot = (*old)[i]; slot.key != nullptr) {
        put(larger, slot.key, slot.kernel);
      }
    }
    table_ = &larger;
  }
  count_ += slot_for(*table_.load(), key).key == nullptr ? 1 : 0;
  put(*table_.load(), key, kernel);
}

void Registry::add_kernel(const HoneUnit* unit, const void* host_function, const char* symbol,
                          const void* fatbin) {
  const std::lock_guard lock(mutex_);
  RegisteredUnit*& own = open_units_[unit];
  own = own != nullptr ? own : &units_.emplace_back(*unit);
  RegisteredKernel& kernel = kernels_.emplace_back();
  kernel.unit = own;
  kernel.host_function = host_function;
  kernel.symbol = symbol;
  kernel.fatbin = fatbin;
  kernel.twin = find(host_function);
  insert(host_function, &kernel);
}

void Registry::add_handle(const void* handle, const void* host_function) {
  const std::lock_guard lock(mutex_);
  if (handle != nullptr) {
    insert(handle, find(host_function));
  }
}

void Registry::remove_unit(const HoneUnit* unit) {
  const std::lock_guard lock(mutex_);
  if (const auto open = open_units_.extract(unit)) {
    open.mapped()->remove();
  }
}

}  // namespace hone

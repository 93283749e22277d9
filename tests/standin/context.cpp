#include "standin/context.hpp"

#include <algorithm>
#include <array>
#include <list>

#include "standin/device.hpp"
#include "standin/memory/memory.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

struct Contexts {
  std::list<Context> all;
  std::map<CUdevice, Context*> primaries;
  unsigned long long last_id = 0;
};

thread_local Context* current = nullptr;
thread_local std::array<Context*, 8> beneath{};
thread_local std::size_t depth = 0;

CUcontext handle_of(Context* context) { return reinterpret_cast<CUcontext>(context); }

Context& context_of(CUcontext handle) {
  auto& all = the<Contexts>().all;
  const auto found = std::ranges::find(all, handle, [](Context& one) { return handle_of(&one); });
  require(found != all.end(), CUDA_ERROR_INVALID_CONTEXT);
  require(!found->destroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *found;
}

// A destroyed context's handle comes back with a new id, as it may on a real driver.
Context* make_context(CUdevice device) {
  check_device(device);
  require(!(settings::exclusive() && settings::in_worker()), CUDA_ERROR_DEVICE_UNAVAILABLE);
  auto& contexts = the<Contexts>();
  const auto spare = std::ranges::find_if(contexts.all, [&](const Context& one) {
    return one.destroyed && contexts.primaries[one.device] != &one;
  });
  Context& context = spare != contexts.all.end() ? *spare : contexts.all.emplace_back();
  context = {.id = ++contexts.last_id, .device = device};
  return &context;
}

std::size_t& limit_of(Context& context, CUlimit limit) {
  require(limit == CU_LIMIT_STACK_SIZE || limit == CU_LIMIT_MALLOC_HEAP_SIZE,
          CUDA_ERROR_UNSUPPORTED_LIMIT);
  return limit == CU_LIMIT_STACK_SIZE ? context.stack_bytes : context.heap_bytes;
}

}  // namespace

Context& current_context() {
  Context& context = context_of(handle_of(current));
  require(context.sticky_error == CUDA_SUCCESS, context.sticky_error);
  return context;
}

void api::primary_retain(CUcontext* context, CUdevice device) {
  check_device(device);
  Context*& primary = the<Contexts>().primaries[device];
  if (primary == nullptr) {
    primary = make_context(device);
  } else if (primary->destroyed) {
    *primary = {.id = ++the<Contexts>().last_id, .device = device};
  }
  give(context, handle_of(primary));
}

// It stays current, and keeps its handle for the next retain.
void api::primary_reset(CUdevice device) {
  check_device(device);
  if (Context* const primary = the<Contexts>().primaries[device]) {
    free_all_of(*primary);
    primary->destroyed = true;
  }
}

void api::context_create(CUcontext* context, unsigned /*flags*/, CUdevice device) {
  give(context, handle_of(make_context(device)));
  context_push(*context);
}

void api::context_push(CUcontext context) {
  beneath.at(depth++ % beneath.size()) = std::exchange(current, &context_of(context));
}

void api::context_pop(CUcontext* context) {
  require(current != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  if (context != nullptr) {
    *context = handle_of(current);
  }
  current = depth != 0 ? beneath.at(--depth % beneath.size()) : nullptr;
}

void api::context_limit(std::size_t* value, CUlimit limit) {
  give(value, limit_of(current_context(), limit));
}

void api::context_set_limit(CUlimit limit, std::size_t value) {
  limit_of(current_context(), limit) = value;
}

void api::context_destroy(CUcontext handle) {
  Context& context = context_of(handle);
  require(&context != the<Contexts>().primaries[context.device], CUDA_ERROR_INVALID_CONTEXT);
  free_all_of(context);
  context.destroyed = true;
  if (current == &context) {
    context_pop(nullptr);
  }
}

void api::context_current(CUcontext* context) { give(context, handle_of(current)); }

void api::context_set(CUcontext context) {
  current = context != nullptr ? &context_of(context) : nullptr;
}

void api::context_id(CUcontext context, unsigned long long* id) {
  give(id, context_of(context != nullptr ? context : handle_of(current)).id);
}

void api::context_device(CUdevice* device) {
  require(current != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  give(device, current->device);
}

void api::context_synchronize() { current_context(); }

}  // namespace standin

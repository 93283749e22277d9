#include "standin/context.hpp"

#include <algorithm>
#include <list>

#include "standin/device.hpp"
#include "standin/memory.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

struct Contexts {
  std::list<Context> all;
  std::map<CUdevice, Context*> primaries;
  unsigned long long last_id = 0;
  /// What each created context covered on its thread's stack.
  std::map<const Context*, Context*> beneath;
};

thread_local Context* current = nullptr;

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
  Context* const made = make_context(device);
  give(context, handle_of(made));
  the<Contexts>().beneath[made] = std::exchange(current, made);
}

void api::context_destroy(CUcontext handle) {
  Context& context = context_of(handle);
  require(&context != the<Contexts>().primaries[context.device], CUDA_ERROR_INVALID_CONTEXT);
  free_all_of(context);
  context.destroyed = true;
  if (current == &context) {
    current = the<Contexts>().beneath[&context];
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

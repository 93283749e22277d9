#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <utility>

#include "standin/api.hpp"

namespace standin {

struct Context {
  unsigned long long id = 0;
  CUdevice device = 0;
  bool destroyed = false;
  /// Set by a faulting kernel, and returned by all later work.
  CUresult sticky_error = CUDA_SUCCESS;
  double clock_us = 0;
  /// No copy or event has come after the last launch.
  bool ends_in_kernel = false;
  const void* last_function = nullptr;
  bool was_backwards = false;
  std::size_t stack_bytes = 1024;
  std::size_t heap_bytes = std::size_t{8} << 20U;
};

/// The calling thread's context. Fails if there is none, or if a kernel has faulted in it.
Context& current_context();

/// The live objects of one type, so that a stale or foreign handle is an error and not a crash.
/// T has a `context_id`.
template <class T>
class Handles {
 public:
  template <class Handle>
  void add(Handle* handle, T object) {
    object.context_id = current_context().id;
    auto owner = std::make_unique<T>(std::move(object));
    give(handle, reinterpret_cast<Handle>(owner.get()));
    objects_.emplace(*handle, std::move(owner));
  }

  T& at(const void* handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), CUDA_ERROR_INVALID_HANDLE);
    return *found->second;
  }

  T& in_current_context(const void* handle) const {
    const Context& context = current_context();
    T& object = at(handle);
    require(object.context_id == context.id, CUDA_ERROR_INVALID_HANDLE);
    return object;
  }

  void erase(const void* handle) {
    require(objects_.erase(handle) == 1, CUDA_ERROR_INVALID_HANDLE);
  }

 private:
  std::map<const void*, std::unique_ptr<T>> objects_;
};

}  // namespace standin

#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "standin/host/thread.hpp"

namespace standin {

struct HostParameter {
  std::size_t bytes;
  /// A pointer to non-const.
  bool output;
};

struct HostGlobal {
  const char* name;
  /// Null for a const one, which no module can change.
  void* address;
  std::size_t bytes;
};

struct HostKernel {
  const char* name;
  /// Runs those threads of the current block that have not started.
  void (*run_threads)(void** arguments);
  std::vector<HostParameter> parameters;
  std::vector<HostGlobal> globals;
  /// The result does not depend on the launch shape, so the quickest one may be used.
  bool any_shape = false;
};

/// Returns true, so that it can initialise a static.
bool add_host_kernel(HostKernel kernel);
[[nodiscard]] const HostKernel* find_host_kernel(const char* name,
                                                 const std::vector<std::size_t>& parameter_bytes);

template <class T>
HostGlobal host_global(const char* name, T& variable) {
  if constexpr (std::is_const_v<T>) {
    return {name, nullptr, sizeof variable};
  } else {
    return {name, const_cast<std::remove_cv_t<T>*>(&variable), sizeof variable};
  }
}

template <auto kernel>
struct Thunk;

template <class... Parameters, void (*kernel)(Parameters...)>
struct Thunk<kernel> {
  static bool add(const char* name, std::vector<HostGlobal> globals, bool any_shape = false) {
    return add_host_kernel(
        {name,
         [](void** arguments) { unpack(arguments, std::index_sequence_for<Parameters...>()); },
         {{sizeof(Parameters), is_output<Parameters>}...},
         std::move(globals),
         any_shape});
  }

 private:
  template <class T>
  static constexpr bool is_output =
      std::is_pointer_v<T> && !std::is_const_v<std::remove_pointer_t<T>>;

  // The driver does not ask for arguments to be aligned.
  template <class T>
  static T load(const void* argument) {
    T value;
    std::memcpy(static_cast<void*>(&value), argument, sizeof(T));
    return value;
  }

  template <std::size_t... i>
  static void unpack([[maybe_unused]] void** arguments, std::index_sequence<i...> /*indices*/) {
    run_threads(load<Parameters>(arguments[i])...);
  }

  static void run_threads(Parameters... values) {
    while (start_next_thread()) {
      kernel(values...);
    }
  }
};

}  // namespace standin

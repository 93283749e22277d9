#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <thread>
#include <utility>

// The GIL is never held inside the library, whose threads call back into Python while they hold
// its locks. Once the interpreter has begun to exit, only the thread that ends it may enter it.
namespace hone::python {

namespace nb = nanobind;

/// Has atexit close the interpreter to other threads.
void watch_interpreter();

/// Releases the GIL. A daemon thread that outlives the interpreter never leaves the destructor.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

template <class Work>
auto unlocked(const Work& work) {
  const Unlocked released;
  return work();
}

/// Holds the GIL for a call from the library, on any thread.
class Callback {
 public:
  Callback();
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback();

  /// If not, Python must not be called.
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// Throws if it is not open.
  void require_open() const;
  [[nodiscard]] static bool is_running_here();

 private:
  bool is_open_;
  PyGILState_STATE state_{};
};

/// A reference that the library may copy and drop with no GIL.
[[nodiscard]] std::shared_ptr<const nb::object> share(nb::object object);

/// One of the library's handles, owned by a Python object. Its end may wait for hone's threads.
template <class Handle>
class Held {
 public:
  explicit Held(Handle handle) : handle_(std::make_unique<Handle>(std::move(handle))) {}
  Held(Held&&) noexcept = default;
  Held& operator=(Held&&) = delete;
  ~Held() {
    if (handle_ == nullptr) {
      return;
    }
    if (Callback::is_running_here()) {
      // The garbage collector has come by in a callback, which must not call hone.
      std::thread([last = std::move(handle_)] {}).detach();
    } else {
      unlocked([&] { handle_.reset(); });
    }
  }

  const Handle& operator*() const { return *handle_; }
  const Handle* operator->() const { return handle_.get(); }

 private:
  std::unique_ptr<Handle> handle_;
};

}  // namespace hone::python

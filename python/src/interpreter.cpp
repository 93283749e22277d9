#include "interpreter.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <stdexcept>

namespace hone::python {
namespace {

bool is_exiting = false;
std::atomic<bool> is_closed = false;
/// Threads that have found the interpreter open, and have yet to leave it or to get the GIL.
std::atomic<int> entered = 0;
thread_local bool has_closed_it = false;
thread_local int callbacks_here = 0;

bool enter() {
  ++entered;
  if (!is_closed || has_closed_it) {
    return true;
  }
  --entered;
  return false;
}

void close_interpreter(void* /*unused*/) noexcept {
  if (!is_exiting) {
    return;  // multiprocessing clears the handlers in a child
  }
  has_closed_it = true;
  is_closed = true;
  const Unlocked released;
  while (entered != 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

void watch_interpreter() {
  // atexit drops its arguments after the last handler, which may still have needed other threads.
  nb::module_::import_("atexit").attr("register")(
      nb::cpp_function([](nb::handle /*closer*/) { is_exiting = true; }),
      nb::capsule(&is_exiting, close_interpreter));
  pthread_atfork(nullptr, nullptr, [] { entered = callbacks_here; });
}

Unlocked::~Unlocked() {
  // Python would end the thread by unwinding it, which a destructor turns into an abort.
  while (!enter()) {
    pause();
  }
  PyEval_RestoreThread(state_);
  --entered;
}

Callback::Callback() : is_open_(Py_IsInitialized() != 0 && enter()) {
  if (is_open_) {
    state_ = PyGILState_Ensure();
    ++callbacks_here;
  }
}

Callback::~Callback() {
  if (is_open_) {
    --callbacks_here;
    PyGILState_Release(state_);
    --entered;
  }
}

void Callback::require_open() const {
  if (!is_open_) {
    // The cache would remember an Error as a reason not to tune.
    throw std::runtime_error("Python is exiting");
  }
}

bool Callback::is_running_here() { return callbacks_here != 0; }

std::shared_ptr<const nb::object> share(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* last) {
            if (const Callback callback; callback.is_open()) {
              delete last;
            }
          }};
}

}  // namespace hone::python

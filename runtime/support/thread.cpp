#include "support/thread.hpp"

#include <csignal>
#include <system_error>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

std::thread start_thread(std::function<void()> body) {
  try {
    const SignalsBlocked blocked;
    return std::thread(std::move(body));
  } catch (const std::system_error& error) {
    throw UnavailableError(cat("cannot start a thread: ", error.what()));
  }
}

}  // namespace hone

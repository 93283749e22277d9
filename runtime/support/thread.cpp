#include "support/thread.hpp"

#include <csignal>
#include <system_error>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

thread_local bool gives_way = false;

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
    return std::thread([inherited = gives_way, body = std::move(body)] {
      gives_way = inherited;
      body();
    });
  } catch (const std::system_error& error) {
    throw UnavailableError(cat("cannot start a thread: ", error.what()));
  }
}

void start_workers_at_lowest_priority() { gives_way = true; }

bool starts_workers_at_lowest_priority() { return gives_way; }

}  // namespace hone

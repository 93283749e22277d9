#include "backend/compile_pool.hpp"

#include <csignal>
#include <system_error>

namespace hone {
namespace {

constexpr std::chrono::seconds idle_limit{3};

/// A thread that starts in this scope never takes one of the application's signals.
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

CompilePool::CompilePool(CompileWorker::Paths paths, std::size_t size)
    : paths_(std::move(paths)), size_(size) {}

CompilePool::~CompilePool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  wake_.notify_all();
  for (Member& member : members_) {
    member.thread.join();
  }
}

void CompilePool::submit(Task task) {
  const std::lock_guard lock(mutex_);
  if (active_ < size_ && tasks_.size() + busy_ >= active_) {
    add_member();
  }
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void CompilePool::add_member() {
  members_.remove_if([](Member& member) {
    if (member.has_left) {
      member.thread.join();
    }
    return member.has_left;
  });
  Member& member = members_.emplace_back();
  try {
    const SignalsBlocked blocked;
    member.thread = std::thread([this, &member] { serve(member); });
    ++active_;
  } catch (const std::system_error& error) {
    members_.pop_back();
    if (active_ == 0) {
      throw UnavailableError(std::string("cannot start a thread to compile on: ") + error.what());
    }
  }
}

void CompilePool::serve(Member& self) {
  std::optional<CompileWorker> worker(paths_);
  std::unique_lock lock(mutex_);
  while (wake_.wait_for(lock, idle_limit, [&] { return is_closing_ || !tasks_.empty(); }) &&
         !is_closing_) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    ++busy_;
    lock.unlock();
    task(*worker);
    task = nullptr;
    lock.lock();
    --busy_;
  }
  --active_;
  lock.unlock();
  worker.reset();
  lock.lock();
  self.has_left = true;
}

}  // namespace hone

#include "backend/compile_pool.hpp"

#include <algorithm>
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

void CompilePool::submit(Task task, std::string kind) {
  const std::lock_guard lock(mutex_);
  if (active_ < size_ && tasks_.size() + busy_ >= active_) {
    add_member();
  }
  tasks_.push_back({std::move(task), std::move(kind)});
  wake_.notify_all();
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

std::deque<CompilePool::Waiting>::iterator CompilePool::task_for(const Member& self) {
  const auto own = std::ranges::find_if(
      tasks_, [&](const Waiting& waiting) { return self.has_had(waiting.kind); });
  return own != tasks_.end() ? own : std::ranges::find_if(tasks_, [&](const Waiting& waiting) {
    return std::ranges::none_of(members_, [&](const Member& other) {
      return other.is_idle && other.has_had(waiting.kind);
    });
  });
}

void CompilePool::serve(Member& self) {
  std::optional<CompileWorker> worker(paths_);
  std::unique_lock lock(mutex_);
  const auto is_wanted = [&] { return is_closing_ || task_for(self) != tasks_.end(); };
  // While there are tasks it stays, since submit() has counted on it.
  while (!is_closing_ && (wake_.wait_for(lock, idle_limit, is_wanted) || !tasks_.empty())) {
    const auto next = task_for(self);
    if (is_closing_ || next == tasks_.end()) {
      continue;
    }
    Task task = std::move(next->task);
    if (!next->kind.empty() && next->kind != self.kinds[0]) {
      self.kinds = {next->kind, self.kinds[0]};
    }
    tasks_.erase(next);
    self.is_idle = false;
    ++busy_;
    wake_.notify_all();  // others may have left a task to this one
    lock.unlock();
    task(*worker);
    task = nullptr;
    lock.lock();
    --busy_;
    self.is_idle = true;
  }
  self.is_idle = false;
  --active_;
  lock.unlock();
  worker.reset();
  lock.lock();
  self.has_left = true;
}

}  // namespace hone

#include "backend/compile_pool.hpp"

#include <algorithm>

#include "support/thread.hpp"

namespace hone {
namespace {

constexpr std::chrono::seconds idle_limit{3};

}  // namespace

CompilePool::CompilePool(CompileWorker::Setup setup, std::size_t size)
    : setup_(std::move(setup)), size_(size) {}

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

void CompilePool::submit(Task task, std::string kind, bool is_urgent) {
  const std::lock_guard lock(mutex_);
  const auto place =
      is_urgent ? std::ranges::find(tasks_, false, &Waiting::is_urgent) : tasks_.end();
  const auto ahead = static_cast<std::size_t>(place - tasks_.begin());
  if (active_ < size_ + (is_urgent && busy_at_leisure_ != 0 ? 1 : 0) && ahead + busy_ >= active_) {
    add_member(false);
  }
  tasks_.insert(place, {std::move(task), std::move(kind), is_urgent});
  wake_.notify_all();
}

void CompilePool::fill() {
  const std::lock_guard lock(mutex_);
  for (std::size_t count = active_; count < size_; ++count) {
    add_member(true);
  }
}

void CompilePool::add_member(bool starts_at_once) {
  members_.remove_if([](Member& member) {
    if (member.has_left) {
      member.thread.join();
    }
    return member.has_left;
  });
  Member& member = members_.emplace_back();
  try {
    member.thread =
        start_thread([this, &member, starts_at_once] { serve(member, starts_at_once); });
    ++active_;
  } catch (const UnavailableError&) {
    members_.pop_back();
    if (active_ == 0) {
      throw;
    }
  }
}

std::deque<CompilePool::Waiting>::iterator CompilePool::task_for(const Member& self) {
  // While there are urgent tasks, or `size_` others run, no other starts.
  const bool is_urgent_only =
      busy_at_leisure_ >= size_ || (!tasks_.empty() && tasks_.front().is_urgent);
  const auto end =
      is_urgent_only ? std::ranges::find(tasks_, false, &Waiting::is_urgent) : tasks_.end();
  auto found = std::find_if(tasks_.begin(), end,
                            [&](const Waiting& waiting) { return self.has_had(waiting.kind); });
  found = found != end ? found : std::find_if(tasks_.begin(), end, [&](const Waiting& waiting) {
    return std::ranges::none_of(members_, [&](const Member& other) {
      return other.is_idle && other.has_had(waiting.kind);
    });
  });
  return found != end ? found : tasks_.end();
}

void CompilePool::serve(Member& self, bool starts_at_once) {
  std::optional<CompileWorker> worker(setup_);
  if (starts_at_once) {
    worker->start_ahead();
  }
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
    const std::size_t at_leisure = next->is_urgent ? 0 : 1;
    busy_at_leisure_ += at_leisure;
    tasks_.erase(next);
    self.is_idle = false;
    ++busy_;
    wake_.notify_all();  // others may have left a task to this one
    lock.unlock();
    task(*worker);
    task = nullptr;
    lock.lock();
    --busy_;
    busy_at_leisure_ -= at_leisure;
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

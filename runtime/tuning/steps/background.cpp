#include "tuning/steps/background.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>

#include "ipc/process.hpp"
#include "support/thread.hpp"

namespace hone {
namespace {

// A stream that has faulted never fills its snapshot.
constexpr Seconds filling_limit{600};

/// A thread that outlived main() would meet static objects that have been destroyed.
struct Jobs {
  std::atomic<pid_t> owner = 0;
  std::atomic<bool> is_exiting = false;
  std::mutex mutex;
  std::set<BackgroundJob*> all;
};

Jobs& jobs() {
  static auto* const only = new Jobs;
  return *only;
}

}  // namespace

bool Background::is_busy() const { return running_ != 0 || jobs().is_exiting; }

bool Background::cancel() {
  const bool had_memory = running_ != 0 || has_leftovers_;
  if (jobs().owner != getpid()) {
    return false;
  }
  {
    const std::lock_guard lock(jobs().mutex);
    for (BackgroundJob* job : jobs().all) {
      if (&job->background_ == this) {
        job->cancel_.request_stop();
        job->join();
      }
    }
  }
  const std::lock_guard lock(mutex_);
  const cuda::RelaxedCapture relaxed;
  leftovers_.clear();
  has_leftovers_ = false;
  return had_memory;
}

void Background::leave(std::shared_ptr<const Filling> filling) {
  const std::lock_guard lock(mutex_);
  leftovers_.push_back(std::move(filling));
  has_leftovers_ = true;
}

void Background::drop_leftovers() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
    const cuda::RelaxedCapture relaxed;
    std::erase_if(leftovers_, [](const auto& filling) { return !filling || filling->is_full(); });
    has_leftovers_ = !leftovers_.empty();
  }
}

BackgroundJob::BackgroundJob(Background& background, std::shared_ptr<const Filling> filling,
                             Search search)
    : background_(background),
      filling_(std::move(filling)),
      search_(std::move(search)),
      owner_(getpid()) {
  if (jobs().owner.exchange(owner_) == 0) {
    (void)std::atexit(cancel_all);
  }
  const std::lock_guard lock(jobs().mutex);
  ++background_.running_;
  try {
    thread_ = std::make_unique<std::thread>(start_thread([this] { run(); }));
  } catch (const Error&) {
    --background_.running_;
    throw;
  }
  jobs().all.insert(this);
}

BackgroundJob::~BackgroundJob() {
  if (owner_ != getpid()) {
    // A forked child has no such thread.
    (void)thread_.release();  // NOLINT(bugprone-unused-return-value)
    return;
  }
  {
    const std::lock_guard lock(jobs().mutex);
    jobs().all.erase(this);
  }
  cancel_.request_stop();
  join();
  background_.tidy();
}

void BackgroundJob::cancel_all() {
  if (jobs().owner != getpid()) {
    return;
  }
  jobs().is_exiting = true;
  const std::lock_guard lock(jobs().mutex);
  for (BackgroundJob* job : jobs().all) {
    if (job->background_.hurries_at_exit_) {
      ipc::stop_waiting_for_children();
    }
    job->cancel_.request_stop();
    job->join();
  }
}

void BackgroundJob::join() {
  const std::lock_guard lock(joining_);
  if (thread_->joinable() && thread_->get_id() != std::this_thread::get_id()) {
    thread_->join();
  }
}

BackgroundJob::Result BackgroundJob::take() {
  join();
  return std::move(result_);
}

void BackgroundJob::run() {
  try {
    const bool is_full =
        !filling_ || filling_->wait({deadline_in(filling_limit), cancel_.get_token()});
    background_.leave(std::move(filling_));
    if (!is_full) {
      throw Declined("the stream did not reach the snapshot", Declined::Until::later);
    }
    result_ = search_(cancel_.get_token());
  } catch (const Declined& declined) {
    result_ = declined;
  } catch (const std::exception& error) {
    result_ = Declined(error.what());
  } catch (...) {
    result_ = Declined("a function of the application's threw");
  }
  if (const auto* why = std::get_if<Declined>(&result_);
      why != nullptr && cancel_.stop_requested() && why->until() != Declined::Until::affordable) {
    // A wait that a cancel ends looks like a hang, which would be held against the kernel.
    result_ = Declined::cancelled();
  }
  search_ = nullptr;  // it holds the snapshot
  --background_.running_;
  is_done_.store(true, std::memory_order_release);
}

}  // namespace hone

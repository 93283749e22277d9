#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>
#include <vector>

#include "model/measurement.hpp"
#include "trial/snapshot.hpp"
#include "tuning/steps/goal.hpp"

namespace hone {

using Search = std::function<TuningResult(const std::stop_token& cancel)>;

/// What a Service's background jobs share. Their threads never call the driver, so that the
/// application may reset a device or capture a graph at any time.
class Background {
 public:
  /// A launch that finds it busy starts no job, so that few snapshots take memory at once.
  [[nodiscard]] bool is_busy() const;

  /// Unmaps the snapshots that are full. For the application's threads.
  void tidy() {
    if (has_leftovers_.load(std::memory_order_relaxed)) {
      drop_leftovers();
    }
  }

  /// Ends its jobs, and gives their GPU memory back. False if they had none.
  bool cancel();
  /// The process is not to wait at its exit until the workers that it kills have gone.
  void hurry_at_exit() { hurries_at_exit_ = true; }

 private:
  friend class BackgroundJob;

  void leave(std::shared_ptr<const Filling> filling);
  void drop_leftovers();

  std::atomic<int> running_ = 0;
  std::atomic<bool> hurries_at_exit_ = false;
  std::atomic<bool> has_leftovers_ = false;
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Filling>> leftovers_;
};

/// One search on a thread of its own. It is cancelled when this ends, or the process does.
class BackgroundJob {
 public:
  using Result = std::variant<Declined, TuningResult>;

  /// The search starts once the snapshot is full. Throws UnavailableError.
  BackgroundJob(Background& background, std::shared_ptr<const Filling> filling, Search search);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  ~BackgroundJob();

  [[nodiscard]] bool is_done() const { return is_done_.load(std::memory_order_acquire); }
  [[nodiscard]] bool has_result() const {
    return is_done() && std::holds_alternative<TuningResult>(result_);
  }
  /// Waits for it.
  [[nodiscard]] Result take();

 private:
  friend class Background;

  static void cancel_all();

  void run();
  void join();

  Background& background_;
  std::shared_ptr<const Filling> filling_;
  Search search_;
  Result result_ = Declined::cancelled();
  std::stop_source cancel_;
  std::atomic<bool> is_done_ = false;
  pid_t owner_;
  std::mutex joining_;
  std::unique_ptr<std::thread> thread_;
};

}  // namespace hone

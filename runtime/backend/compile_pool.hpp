#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "backend/compile_worker.hpp"

namespace hone {

/// Runs tasks on up to `size` threads, each with a CompileWorker. A thread and its worker
/// start when there is work for them, and leave when there has been none for a while.
class CompilePool {
 public:
  /// It must not throw.
  using Task = std::function<void(CompileWorker&)>;

  CompilePool(CompileWorker::Setup setup, std::size_t size);
  CompilePool(const CompilePool&) = delete;
  CompilePool& operator=(const CompilePool&) = delete;
  /// Drops the tasks that have not started.
  ~CompilePool();

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Tasks start in order, but a worker prefers those of a `kind` that it has had of late, for
  /// which it may have precompiled headers.
  ///
  /// An urgent one, which a launch waits for, goes ahead of the others, and gets a worker beyond
  /// `size` if they have taken all.
  void submit(Task task, std::string kind, bool is_urgent);
  /// Starts all the workers, for tasks that will soon come.
  void fill();

 private:
  struct Member {
    std::thread thread;
    bool has_left = false;
    bool is_idle = true;
    std::array<std::string, 2> kinds;  ///< the latest first

    [[nodiscard]] bool has_had(const std::string& kind) const {
      return !kind.empty() && (kind == kinds[0] || kind == kinds[1]);
    }
  };

  struct Waiting {
    Task task;
    std::string kind;
    bool is_urgent = false;
  };

  [[nodiscard]] std::deque<Waiting>::iterator task_for(const Member& self);
  void add_member(bool starts_at_once);
  void serve(Member& self, bool starts_at_once);

  CompileWorker::Setup setup_;
  std::size_t size_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Waiting> tasks_;
  std::list<Member> members_;
  std::size_t active_ = 0;
  std::size_t busy_ = 0;
  std::size_t busy_at_leisure_ = 0;
  bool is_closing_ = false;
};

}  // namespace hone

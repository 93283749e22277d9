#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "backend/compile_worker.hpp"

namespace hone {

/// Runs tasks in order on up to `size` threads, each with a CompileWorker. A thread and its worker
/// start when there is work for them, and leave when there has been none for a while.
class CompilePool {
 public:
  /// It must not throw.
  using Task = std::function<void(CompileWorker&)>;

  CompilePool(CompileWorker::Paths paths, std::size_t size);
  CompilePool(const CompilePool&) = delete;
  CompilePool& operator=(const CompilePool&) = delete;
  /// Drops the tasks that have not started.
  ~CompilePool();

  [[nodiscard]] std::size_t size() const { return size_; }
  void submit(Task task);

 private:
  struct Member {
    std::thread thread;
    bool has_left = false;
  };

  void add_member();
  void serve(Member& self);

  CompileWorker::Paths paths_;
  std::size_t size_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;
  std::list<Member> members_;
  std::size_t active_ = 0;
  std::size_t busy_ = 0;
  bool is_closing_ = false;
};

}  // namespace hone

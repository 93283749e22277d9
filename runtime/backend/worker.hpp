#pragma once

#include <string>

#include "ipc/process.hpp"
#include "worker/protocol.hpp"

namespace hone {

/// `configured`, or else hone/hone-worker beside this library.
[[nodiscard]] std::string worker_path(const std::string& configured);

/// A worker ended before it had greeted, so another may fare better.
class DiedAtStart : public UnavailableError {
 public:
  using UnavailableError::UnavailableError;
};

/// A worker had next to no CPU in the time that it was given, so its request is not to blame.
class Starved : public Declined {
 public:
  Starved() : Declined("other work left its worker too little of the CPU", Until::later) {}
};

/// A hone-worker process, as the library sees it.
class Worker {
 public:
  /// Starts it without waiting. `role` shows in ps. Throws UnavailableError.
  Worker(std::string path, const std::string& role, const std::string& variable = {});

  /// Throws what the worker threw. After ipc::Disconnected, ipc::TimedOut or Starved it is gone.
  template <class Request>
  typename Request::Reply ask(const Request& request, const Patience& patience,
                              int descriptor = -1) {
    return decode<typename Request::Reply>(
        exchange(Request::kind, encode(request), patience, descriptor));
  }

  /// Sends a request and does not wait. The next ask() passes over its answer, and reports a loss.
  template <class Request>
  void tell(const Request& request) {
    post(Request::kind, encode(request));
  }

  /// Waits until it runs. Throws UnavailableError if it is no worker of this build.
  void greet(Patience patience);

  [[nodiscard]] bool is_gone() const { return is_gone_; }

 private:
  void post(protocol::Kind kind, const std::string& payload);
  std::string exchange(protocol::Kind kind, const std::string& payload, const Patience& patience,
                       int descriptor);

  std::string path_;
  ipc::Process process_;
  bool has_greeted_ = false;
  bool is_gone_ = false;
  int unread_answers_ = 0;
};

}  // namespace hone

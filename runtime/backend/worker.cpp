#include "backend/worker.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;
using protocol::Kind;

/// One that waits for a kernel either sleeps, or spins and uses the CPU.
bool has_starved(const ipc::Process& worker, std::optional<Seconds> cpu_before, Seconds waited) {
  // Beside one busy thread, a worker with the lowest priority gets 1.4% of a core.
  constexpr double least_share = 0.1;
  const auto cpu_now = worker.cpu_time();
  return cpu_before && cpu_now && *cpu_now - *cpu_before < least_share * waited &&
         worker.is_runnable();
}

fs::path find_library_directory() noexcept {
  Dl_info where{};
  dladdr(reinterpret_cast<void*>(&worker_path), &where);
  std::error_code error;
  const fs::path library = fs::canonical(where.dli_fname != nullptr ? where.dli_fname : "", error);
  return library.parent_path();
}

const fs::path& library_directory() {
  static const auto* const directory = new fs::path(find_library_directory());
  return *directory;
}

// The loader may know the library by a relative path, and the application may change directory.
[[maybe_unused]] const fs::path& found_at_load = library_directory();

}  // namespace

std::string worker_path(const std::string& configured) {
  return configured.empty() ? (library_directory() / "hone/hone-worker").string() : configured;
}

Worker::Worker(std::string path, const std::string& role, const std::string& variable)
    : path_(std::move(path)), process_(path_, role, variable) {}

void Worker::greet(Patience patience) {
  if (has_greeted_) {
    return;
  }
  patience.deadline = std::min(patience.deadline, deadline_in(Seconds(30)));
  const auto refusal = [&](const std::string& found) {
    is_gone_ = true;
    return cat("the worker ", path_, ' ', found, ". Set HONE_WORKER to the hone-worker of ",
               protocol::stamp());
  };
  std::string stamp;
  try {
    stamp = process_.channel().receive(patience).payload;
  } catch (const ipc::Disconnected&) {
    throw DiedAtStart(refusal(process_.stop() + " as it started"));
  } catch (const ipc::TimedOut&) {
    throw UnavailableError(refusal("does not answer"));
  }
  if (stamp != protocol::stamp()) {
    throw UnavailableError(refusal("is that of " + stamp));
  }
  has_greeted_ = true;
}

void Worker::post(Kind kind, const std::string& payload) {
  try {
    process_.channel().send(static_cast<std::uint32_t>(kind), payload, {deadline_in(Seconds(1))});
    ++unread_answers_;
  } catch (const Error&) {
    process_.stop();
  }
}

std::string Worker::exchange(Kind kind, const std::string& payload, const Patience& patience,
                             int descriptor) {
  greet(patience);
  const Deadline began = deadline_in({});
  const auto cpu_before = process_.cpu_time();
  ipc::Message answer;
  try {
    process_.channel().send(static_cast<std::uint32_t>(kind), payload, patience, descriptor);
    for (; unread_answers_ != 0; --unread_answers_) {
      (void)process_.channel().receive(patience);
    }
    answer = process_.channel().receive(patience);
  } catch (const ipc::Disconnected&) {
    is_gone_ = true;
    throw ipc::Disconnected("the worker " + process_.stop());
  } catch (const ipc::TimedOut&) {
    is_gone_ = true;
    const bool is_starved =
        !patience.is_cancelled() && has_starved(process_, cpu_before, -time_left(began));
    process_.stop();
    if (is_starved) {
      throw Starved();
    }
    throw;
  }
  if (answer.kind == static_cast<std::uint32_t>(Kind::failure)) {
    protocol::rethrow(decode<protocol::Failure>(answer.payload));
  }
  return std::move(answer.payload);
}

}  // namespace hone

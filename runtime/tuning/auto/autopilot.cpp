#include "tuning/auto/autopilot.hpp"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <set>

#include "cuda/device.hpp"
#include "ipc/machine_lock.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tuning/engine.hpp"

namespace hone {
namespace {

// In between, the period is as long as the run so far.
constexpr Seconds first_store{2};
constexpr Seconds longest_store_period{30};
// Trials would disturb the times of a comparison.
constexpr Seconds comparison_gap{0.05};
constexpr std::size_t recent_runs = 3;
// Every run reads and writes them all. Those with a winner stay in any case.
constexpr std::size_t most_accounts = 100;

struct Autopilots {
  std::mutex mutex;
  std::set<Autopilot*> all;
};

Autopilots& autopilots() {
  static auto* const only = new Autopilots;
  return *only;
}

std::string own_executable() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

ProgramUsage stored_usage(const Cache& cache, const std::string& program) {
  return cache.find<ProgramUsage>(hash_of(program)).value_or(ProgramUsage{program});
}

// A first run tells little, since it often waits for files that later ones find in memory.
Seconds shortest_run(const ProgramUsage& usage) {
  return Seconds(usage.recent_seconds.size() < 2 ? 0 : std::ranges::min(usage.recent_seconds));
}

std::map<std::string, KernelUsage> by_key(std::vector<KernelUsage> kernels) {
  std::map<std::string, KernelUsage> keyed;
  for (KernelUsage& kernel : kernels) {
    const std::string key = kernel.key;
    keyed.emplace(key, std::move(kernel));
  }
  return keyed;
}

}  // namespace

Autopilot::Autopilot(detail::Engine& engine)
    : Autopilot(engine, stored_usage(engine.cache(), own_executable())) {}

Autopilot::Autopilot(detail::Engine& engine, ProgramUsage stored)
    : engine_(engine),
      allowance_(engine.settings().mode == Mode::automatic, shortest_run(stored)),
      owner_(getpid()),
      program_(stored.path),
      stored_(by_key(std::move(stored.kernels))),
      claims_(stored_),
      next_store_(deadline_in(first_store)) {
  engine.background().hurry_at_exit();
  // The CUDA runtime has started by now, so this runs before that shuts down.
  [[maybe_unused]] static const int registered = std::atexit(end_all);
  const std::lock_guard lock(autopilots().mutex);
  autopilots().all.insert(this);
}

Autopilot::~Autopilot() {
  {
    const std::lock_guard lock(autopilots().mutex);
    autopilots().all.erase(this);
  }
  end();
}

void Autopilot::end_all() {
  // A forked child may find it locked for good.
  if (const std::unique_lock lock(autopilots().mutex, std::try_to_lock); lock) {
    for (Autopilot* autopilot : autopilots().all) {
      autopilot->end();
    }
  }
}

Meter& Autopilot::meter(std::uint64_t context) {
  const std::lock_guard lock(lists_mutex_);
  const auto found = std::ranges::find(meters_, context, &Meter::context);
  return found != meters_.end() ? *found : meters_.emplace_back(context, allowance_);
}

Account& Autopilot::account(const KernelUsage& blank) {
  const std::lock_guard lock(lists_mutex_);
  const auto stored = stored_.find(blank.key);
  KernelUsage usage = stored != stored_.end() ? stored->second : blank;
  usage.source = blank.source;
  return accounts_.emplace_back(std::move(usage), allowance_);
}

std::unique_lock<std::mutex> Autopilot::lock_briefly() {
  std::unique_lock lock(mutex_, std::defer_lock);
  for (const Deadline end = deadline_in(Seconds(0.02));
       !lock.try_lock() && time_left(end) > Seconds(0);) {
    std::this_thread::yield();
  }
  return lock;
}

bool Autopilot::release_memory() {
  // A launch on another thread may be taking a snapshot just now.
  const auto lock = lock_briefly();
  const bool has_freed = engine_.background().cancel();
  is_short_of_memory_ = is_short_of_memory_ || has_freed;
  return has_freed;
}

void Autopilot::collect() {
  const auto context = cuda::current_context();
  const std::lock_guard lock(lists_mutex_);
  if (const auto meter = std::ranges::find(meters_, context, &Meter::context);
      meter != meters_.end()) {
    const cuda::RelaxedCapture relaxed;
    meter->collect();
  }
}

void Autopilot::leave_context() {
  if (const auto lock = lock_briefly()) {
    collect();
  }
  (void)engine_.background().cancel();
}

bool Autopilot::claim_turn(const Account& account, double seconds_at_stake) {
  const KernelUsage& usage = account.usage();
  const bool is_turn = claims_.make(usage.key, seconds_at_stake) &&
                       !engine_.background().is_busy() && -time_left(compared_) > comparison_gap;
  if (is_turn) {
    claims_.withdraw(usage.key);
  }
  return is_turn;
}

void Autopilot::store_if_due() {
  if (time_left(next_store_) < Seconds(0)) {
    next_store_ = deadline_in(std::min(time_running(), longest_store_period));
    store();
  }
}

void Autopilot::store() {
  const std::string key = hash_of(program_);
  // The ranks of a job end together. One that gets no turn may lose another's figures, and no more.
  const auto turn =
      ipc::lock_on_machine(cat("hone-usage-", getuid(), '-', key), {deadline_in(Seconds(0.01))});
  ProgramUsage usage = stored_usage(engine_.cache(), program_);
  usage.runs += std::exchange(has_counted_run_, true) ? 0 : 1;
  usage.last_run = std::time(nullptr);
  if (has_ended_) {
    usage.recent_seconds.insert(usage.recent_seconds.begin(), time_running().count());
    usage.recent_seconds.resize(std::min(usage.recent_seconds.size(), recent_runs));
  }
  auto kernels = by_key(std::exchange(usage.kernels, {}));
  const std::lock_guard lock(lists_mutex_);
  std::set<std::string> keys_in_use;
  for (Account& account : accounts_) {
    keys_in_use.insert(account.usage().key);
    account.usage().last_run = usage.runs;
    account.add_to(kernels[account.usage().key]);
  }
  for (auto& [kernel_key, kernel] : kernels) {
    kernel.claim_seconds = keys_in_use.contains(kernel_key) ? kernel.claim_seconds : 0;
    usage.kernels.push_back(std::move(kernel));
  }
  std::ranges::sort(usage.kernels, std::greater<>(), [&](const KernelUsage& kernel) {
    return std::pair(keys_in_use.contains(kernel.key), kernel.gpu_seconds);
  });
  std::size_t place = 0;
  std::erase_if(usage.kernels, [&](const KernelUsage& kernel) {
    return ++place > most_accounts && (kernel.flags.empty() || !keys_in_use.contains(kernel.key));
  });
  engine_.cache().keep(key, usage);
}

void Autopilot::log_sum() const {
  std::set<std::string> kernels;
  std::set<std::string> tuned;
  for (const Account& account : accounts_) {
    kernels.insert(account.usage().kernel);
    if (!account.usage().flags.empty()) {
      tuned.insert(account.usage().kernel);
    }
  }
  engine_.log().write(
      LogLevel::info,
      cat(tuned.size(), " of ", counted(kernels.size(), "kernel"), " tuned; this run saved ",
          fixed(allowance_.saved().count(), 2), " s and spent ",
          fixed(allowance_.spent().count(), 2), " s on tuning; see hone stats"));
}

void Autopilot::end() {
  if (getpid() != owner_) {
    return;
  }
  const auto lock = lock_briefly();
  if (!lock || std::exchange(has_ended_, true) || !engine_.may_tune() || accounts_.empty()) {
    return;
  }
  try {
    collect();
    store();
    const std::lock_guard lists(lists_mutex_);
    log_sum();
  } catch (const std::exception& error) {
    engine_.log().debug(cat("the run's usage is not stored: ", error.what()));
  }
}

}  // namespace hone

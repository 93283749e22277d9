#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <variant>

#include "search/tune.hpp"
#include "trial/snapshot.hpp"
#include "tuning/engine.hpp"
#include "tuning/kernel_spec.hpp"

namespace hone {

/// What every step of a kernel's tuning needs.
struct KernelRef {
  Engine& engine;
  const KernelSpec& spec;
  const Signature& signature;

  [[nodiscard]] const std::string& name() const { return spec.pinned.kernel; }
};

/// What trials run on: a call whose snapshot is yet to be taken, or a snapshot that has been.
using TrialData = std::variant<Call, Snapshot>;

/// Finds the Choice for one size class on the current GPU. It keeps nothing of the launch that
/// asked for it, so a copy can go on in the background.
class Tuner {
 public:
  Tuner(const KernelRef& kernel, const SizeClass& sizes);

  [[nodiscard]] const cuda::Device& device() const { return device_; }
  /// With the kernel, the GPU and the problem size.
  [[nodiscard]] const Report& blank_report() const { return blank_; }
  [[nodiscard]] KeyParts key_parts() const;
  [[nodiscard]] const std::string& target() const { return target_; }
  /// What variants are compiled from, once prepare() has run.
  [[nodiscard]] const SharedSource& source() const { return source_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The key that another size class would have.
  [[nodiscard]] std::string key_for(const SizeClass& sizes) const;

  /// One that a new tuning would improve on counts only with `takes_any`.
  [[nodiscard]] std::optional<Choice> cached(bool takes_any) const;
  void store(Choice& choice) const;
  /// Stores a choice again that has been changed since it was found.
  void amend(Choice choice) const;
  /// All beside the key that decides whether a tuning can be done.
  [[nodiscard]] std::string conditions(const std::string& kinds_of_arguments) const;
  /// The baseline of a tuning that was declined under these conditions, or with none, inherently.
  [[nodiscard]] std::optional<Choice> cached_untuned(
      const std::optional<std::string>& conditions = std::nullopt) const;
  void store_untuned(Untuned untuned) const;
  /// Stores that, if a later run would be declined too.
  void remember(const Space& space, const Declined& why, const std::string& conditions);
  /// Has the reports of a choice from elsewhere speak of this launch, and of this process's work.
  void restate(Choice& choice, int compiled, int timed) const;

  /// Starts what a tuning will need, so that this overlaps the baseline's compile. `reached` is a
  /// guess at the snapshot's memory, if there is one.
  void start_ahead(std::vector<Extent> reached);
  /// Time that has gone into this tuning already, and that the application had no need of.
  void count_against_budget(Seconds spent) { spent_before_ = spent; }
  [[nodiscard]] Space prepare(LaunchInfo launch_info, const std::stop_token& cancel = {});
  [[nodiscard]] Choice untimed(const Space& space, Outcome outcome, std::string reason);
  /// The choice, if the mode or a space of one leaves nothing to search for.
  [[nodiscard]] std::optional<Choice> without_search(const Space& space);
  /// Stores what the choice comes to for the goal.
  [[nodiscard]] TuningResult keep(Choice choice, const Goal& goal) const;
  /// Keeps the only variant of a space of one.
  [[nodiscard]] TuningResult pin(const Space& space, const Goal& goal);

  /// Throws Declined if no launch could be tuned now.
  void check_means() const;
  /// Takes the snapshot, searches and stores, all in one turn on the GPU. Throws Declined.
  [[nodiscard]] TuningResult tune(const Space& space, TrialData data, const Goal& goal,
                                  const std::stop_token& cancel);

  /// The steps of that, for a search that others build and measure for.
  [[nodiscard]] std::optional<Descriptor> wait_for_turn(const Patience& patience) const;
  /// For that turn.
  [[nodiscard]] Seconds longest_wait() const;
  /// Keeps what `find` gives in a turn on the GPU, unless another process has tuned meanwhile.
  [[nodiscard]] TuningResult in_turn(const Goal& goal, const std::stop_token& cancel,
                                     const std::function<Choice()>& find) const;
  [[nodiscard]] std::unique_ptr<Measurer> measurer(TrialData data, const std::stop_token& cancel);
  [[nodiscard]] Choice tune(const Space& space, Builder& builder, Measurer& measurer);
  [[nodiscard]] Choice tune(const Space& space, Builder& builder, Measurer& measurer,
                            const Clock& clock);

 private:
  /// Calls `use` with the ChoiceScope for that problem size.
  [[nodiscard]] auto in_scope(const std::string& problem, auto use) const;
  [[nodiscard]] Seconds charged() const;
  /// With this process's own workers.
  [[nodiscard]] Choice search_alone(const Space& space, TrialData data,
                                    const std::stop_token& cancel);
  [[nodiscard]] Tuning search(const Space& space, Builder& builder, Measurer& measurer,
                              const Clock& clock) const;
  void log_profile(const Profile& profile, double ending) const;
  [[nodiscard]] Choice choice_of(const Space& space, Tuning tuning, Outcome outcome) const;

  Engine& engine_;
  const KernelSpec& spec_;
  const Signature& signature_;
  Deadline start_ = std::chrono::steady_clock::now();
  Seconds preparing_{};
  Seconds spent_before_{};
  std::chrono::milliseconds budget_ = engine_.affordable(spec_.budget);
  cuda::Device device_ = cuda::current_device();
  std::string target_;
  Report blank_;
  std::string key_;
  SharedSource source_ = spec_.source;
  int compiled_ = 0;

  struct Ahead {
    std::optional<Descriptor> turn;
    std::unique_ptr<Worker> worker;
    std::future<VerifyKernels> verify_kernels;
  };
  std::shared_ptr<Ahead> ahead_ = std::make_shared<Ahead>();
};

}  // namespace hone

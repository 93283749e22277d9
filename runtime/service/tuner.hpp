#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <variant>

#include "search/tune.hpp"
#include "service/program_state.hpp"
#include "trial/snapshot.hpp"

namespace hone {

/// Finds the Choice for one size class on the current GPU. It keeps nothing of the launch that
/// asked for it, so a copy can go on in the background.
class Tuner {
 public:
  /// Makes a Finding of a search's choice.
  using Conclude = std::function<Finding(Choice)>;
  using TakeSnapshot = std::function<std::variant<Snapshot, LocalSnapshot>()>;

  Tuner(detail::ServiceState& service, const Subject& subject, const Signature& signature,
        const SizeClass& sizes);

  [[nodiscard]] const cuda::Device& device() const { return device_; }

  /// One that a smaller budget cut short counts only with `takes_any`.
  [[nodiscard]] std::optional<Choice> cached(bool takes_any) const;
  void store(Choice& choice) const;

  /// Starts what a tuning will need, so that this overlaps the baseline's compile. `reached` is a
  /// guess at the snapshot's memory, if there is one.
  void start_ahead(std::vector<Extent> reached);
  [[nodiscard]] Space prepare(Situation situation);
  [[nodiscard]] Choice untimed(const Space& space, Outcome outcome, std::string reason);

  /// Throws Declined if no launch could be tuned now.
  void check_means() const;
  /// Takes the snapshot, searches and stores, all in one turn on the GPU. With `may_yield`, it
  /// gives the choice that another has stored in an earlier turn. Throws Declined.
  [[nodiscard]] Finding tune(const Space& space, const TakeSnapshot& take, const Conclude& conclude,
                             bool may_yield, const std::atomic<bool>* cancelled);

 private:
  [[nodiscard]] Tuning search(const Space& space, const TakeSnapshot& take,
                              std::chrono::milliseconds budget, const std::atomic<bool>* cancelled);
  void log_profile(const Profile& profile, double ending) const;
  [[nodiscard]] Choice choice_of(const Space& space, Tuning tuning, Outcome outcome) const;

  detail::ServiceState& service_;
  const Subject& subject_;
  const Signature& signature_;
  Deadline start_ = std::chrono::steady_clock::now();
  Seconds preparing_{};
  cuda::Device device_ = cuda::current_device();
  std::string target_;
  Report blank_;
  std::string key_;
  int compiled_ = 0;

  struct Ahead {
    std::optional<Descriptor> turn;
    std::unique_ptr<Worker> worker;
    std::future<VerifyKernels> verify_kernels;
  };
  std::shared_ptr<Ahead> ahead_ = std::make_shared<Ahead>();
};

}  // namespace hone

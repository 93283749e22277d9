#pragma once

#include <memory>
#include <optional>

#include "team/messages.hpp"
#include "tuning/steps/attempt.hpp"

namespace hone {

/// One rank's share of a collective tuning: it compiles and runs what its leader asks for.
class RankExecutor {
 public:
  RankExecutor(const KernelRef& kernel, Attempt& attempt);

  /// How many compiles its cores can run at once; 0 if it may not tune.
  [[nodiscard]] int jobs() const;

  void start(const team::Compile& order);
  [[nodiscard]] std::optional<team::Compiled> next_compiled();
  [[nodiscard]] team::Claimed claim(const team::Claim& order);
  [[nodiscard]] team::Claimed yield();
  [[nodiscard]] team::Opened open(const team::Open& order);
  [[nodiscard]] team::Tried run(const team::Try& order);
  void close();

  [[nodiscard]] int compiled() const { return compiled_; }
  [[nodiscard]] int timed() const { return timed_; }

 private:
  /// For this rank's own launch. Throws ArgumentError if that cannot take it.
  [[nodiscard]] Candidate candidate_of(const CompiledVariant& variant) const;
  [[nodiscard]] std::string drop_out(const std::string& reason);

  Engine& engine_;
  const KernelSpec& spec_;
  Attempt& attempt_;
  const Request& request_;
  Tuner& tuner_;
  std::optional<PoolBuilder> builder_;
  std::vector<team::Compiled> not_started_;
  std::optional<Descriptor> turn_;
  std::unique_ptr<Measurer> measurer_;
  int compiled_ = 0;
  int timed_ = 0;
};

}  // namespace hone

#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "cuda/device.hpp"
#include "service/program_state.hpp"
#include "trial/call.hpp"

namespace hone {

/// A choice, loaded and ready.
struct Decision {
  Report report;
  Modules::Entry entry;
  bool is_final = true;  ///< or else a later launch should choose again
  bool is_warning = false;
};

/// Makes the choice for one launch in the current context: from the cache, by tuning, or by falling
/// back on the baseline. It throws only where the baseline cannot run either.
class Chooser {
 public:
  Chooser(detail::ServiceState& service, const Subject& subject, const Signature& signature,
          Modules& modules, const ShapeData& shape, std::vector<PassedArgument> arguments);

  [[nodiscard]] Decision choose();

 private:
  [[nodiscard]] Decision decide();
  [[nodiscard]] std::optional<Decision> from_cache();
  [[nodiscard]] Space make_space();
  [[nodiscard]] Decision tune_in_turn(const Space& space);
  [[nodiscard]] Choice tune(const Space& space);
  [[nodiscard]] Choice baseline(const Space& space, Outcome outcome, std::string reason) const;
  [[nodiscard]] Decision adopt(const Choice& choice);
  [[nodiscard]] Decision keep(Choice choice);

  detail::ServiceState& service_;
  const Subject& subject_;
  const Signature& signature_;
  Modules& modules_;
  const ShapeData& shape_;
  std::vector<PassedArgument> arguments_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds waited_{};
  cuda::Device device_ = cuda::current_device();
  Report blank_;
  std::string key_;
  int compiled_ = 0;
};

}  // namespace hone

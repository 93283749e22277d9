#pragma once

#include <deque>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "model/mapping.hpp"
#include "search/tune.hpp"
#include "space/launches.hpp"
#include "support/text.hpp"

namespace hone::test {

/// A compiler, GPU and clock that follow a script. A build's code is its options.
class ScriptedWorld : public Builder, public Measurer, public Clock {
 public:
  /// These get a variant as text, such as "--ftz=true ... block=512 ".
  std::function<double(const std::string&)> time_us = [](auto&) { return 100.0; };
  std::function<Status(const std::string&)> status = [](auto&) { return Status::ok; };
  /// From the options; the default makes every build's code its own.
  std::function<std::string(const std::string&)> code = [](auto& options) { return options; };
  /// For the times after a check.
  std::function<bool(const std::string&)> crashes = [](auto&) { return false; };
  Build kernel = plain_build();
  Reference reference;
  double precision = 1e-5;
  bool is_exhaustive = false;
  bool shows_passes = false;  ///< their names follow the options
  double noise = 0;
  double seconds_per_timing = 0.001;
  std::mt19937 random;
  std::function<bool(const std::string&)> fails_final_check = [](const auto&) { return false; };
  std::vector<std::string> checked;
  std::size_t compiles = 0;
  std::size_t timings = 0;

  Tuning tune(const Shape& shape, const std::string& flags = "", double budget = 1e9) {
    Build baseline = kernel;
    const Space plain = make_space(shape, flags);
    baseline.code = code(join(plain.recipe(plain.baseline()).options, " "));
    return hone::tune({make_space(shape, flags, baseline, precision), budget, is_exhaustive}, *this,
                      *this, *this);
  }

  [[nodiscard]] std::size_t capacity() const override { return 4; }

  void submit(std::size_t ticket, const Recipe& recipe) override {
    Build build = kernel;
    std::vector<std::string> words = recipe.options;
    if (shows_passes) {
      std::ranges::transform(recipe.passes, std::back_inserter(words), &PassStep::name);
    }
    build.code = code(join(words, " "));
    if (std::ranges::count(recipe.passes, Mapping::pass, &PassStep::name) != 0) {
      build.traits.parameter_sizes.push_back(Extra::bytes);
    }
    if (std::ranges::count(recipe.passes, "reverse-blocks", &PassStep::name) != 0) {
      build.traits.parameter_sizes.push_back(sizeof(std::uint32_t));
    }
    const bool fails = status(build.code) == Status::compile_failed;
    queue_.push_back({ticket, fails ? nullptr : std::make_shared<const Build>(build), "scripted"});
  }

  std::optional<Built> next(double wait_seconds) override {
    if (queue_.empty() || ready_at_ > now_ + wait_seconds) {
      now_ += wait_seconds;
      return std::nullopt;
    }
    now_ = std::max(now_, ready_at_);
    ready_at_ = now_ + 0.025;
    ++compiles;
    Built built = queue_.front();
    queue_.pop_front();
    return built;
  }

  Reference prepare(const Candidate& baseline) override {
    reference.times_us = time(baseline).times_us;
    return reference;
  }

  Measurement confirm(const Candidate& candidate) override {
    const bool fails = candidate.check.is_final && fails_final_check(text_of(candidate));
    return {.status = fails ? Status::wrong : Status::ok};
  }

  Measurement check(const Candidate& candidate, double /*enough_us*/) override {
    checked.push_back(text_of(candidate));
    const Status outcome = status(checked.back());
    return outcome == Status::ok ? time(candidate) : Measurement{outcome};
  }

  Measurement time(const Candidate& candidate) override {
    now_ += seconds_per_timing;
    ++timings;
    if (crashes(text_of(candidate))) {
      return {Status::crashed};
    }
    const double factor = 1 + noise * std::uniform_real_distribution(-1.0, 1.0)(random);
    return {.times_us = {time_us(text_of(candidate)) * factor}};
  }

  [[nodiscard]] double seconds() const override { return now_; }

 private:
  static std::string text_of(const Candidate& candidate) {
    return cat(candidate.build->code, " block=", to_string(candidate.geometry.block), ' ');
  }

  std::deque<Built> queue_;
  double now_ = 0;
  double ready_at_ = 0.025;
};

}  // namespace hone::test

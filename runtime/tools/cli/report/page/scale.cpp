#include "tools/cli/report/page/scale.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace hone::cli::reporting {
namespace {

constexpr double slack = 1e-9;

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + slack)); }

double round_step(double least) {
  const double power = std::pow(10.0, exponent_of(least));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least * (1 - slack)) {
      return factor * power;
    }
  }
  return 10 * power;
}

std::string label(double value, double step) {
  return value >= 1e6 ? scientific(value) : fixed(value, std::max(0, -exponent_of(step)));
}

}  // namespace

double Scale::place(double value) const {
  if (!is_log) {
    return (value - low) / (high - low);
  }
  constexpr double zero_gap = 0.16;
  const double start = has_zero ? zero_gap : 0;
  return value <= 0 ? 0
                    : start + (1 - start) * (std::log(value) - std::log(low)) /
                                  (std::log(high) - std::log(low));
}

Scale linear_scale(double low, double high, double least_step, const std::string& unit) {
  // A range of next to nothing would blow noise up to look like a result.
  const double width = std::max({high - low, 0.05 * high, 2 * least_step, slack});
  const double from = std::max(0.0, (low + high - width) / 2);
  const double step = round_step(std::max(width / 5, least_step));
  const auto first = std::llround(std::floor(from / step + slack));
  const auto last = std::llround(std::ceil((from + width) / step - slack));
  Scale scale{static_cast<double>(first) * step, static_cast<double>(last) * step};
  for (auto tick = first; tick <= last; ++tick) {
    const double value = static_cast<double>(tick) * step;
    scale.ticks.push_back({value, label(value, step) + unit});
  }
  return scale;
}

Scale ratio_scale(double low, double high, const std::string& unit) {
  if (high <= 4 * low) {
    return linear_scale(low, high, 0, unit);
  }
  Scale scale{low / 1.1, high * 1.1, true};
  const int first = exponent_of(scale.low);
  const int last = exponent_of(scale.high);
  const std::vector<double> factors = high <= 12 * low    ? std::vector{1.0, 2.0, 3.0, 5.0, 7.0}
                                      : high <= 200 * low ? std::vector{1.0, 2.0, 5.0}
                                                          : std::vector{1.0};
  for (int exponent = first; exponent <= last; exponent += 1 + (last - first) / 6) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10.0, exponent);
      if (value >= scale.low && value <= scale.high) {
        scale.ticks.push_back({value, label(value, value) + unit});
      }
    }
  }
  return scale;
}

Scale error_scale(double low, double high) {
  const int first = exponent_of(std::max(low, 1e-300));
  const int last = std::max(first, exponent_of(high)) + 1;
  Scale scale{std::pow(10.0, first), std::pow(10.0, last), true, true, {{0, "0"}}};
  for (int exponent = first; exponent <= last; exponent += 1 + (last - first) / 6) {
    scale.ticks.push_back({std::pow(10.0, exponent), cat("1e", exponent)});
  }
  return scale;
}

}  // namespace hone::cli::reporting

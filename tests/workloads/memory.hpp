#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "workloads/array.hpp"
#include "workloads/expected.hpp"

namespace hone::workloads {

/// What an output holds until it is written. No kernel here writes a negative integer.
template <class T>
inline constexpr T poison = std::numeric_limits<T>::has_quiet_NaN
                                ? std::numeric_limits<T>::quiet_NaN()
                                : T{-1};

/// The arrays of one workload, and what each must hold after one launch.
class Memory {
 public:
  struct Entry {
    std::variant<Array<float>, Array<double>, Array<int>> array;
    Reference reference;  ///< empty for an input, which must not change
    std::size_t samples = 0;
  };

  /// For those that this thread makes from now on.
  static inline thread_local std::uint32_t seed = std::mt19937::default_seed;

  /// Uniform in [low, high), and the same on every machine.
  [[nodiscard]] std::vector<float> uniform(std::size_t count, float low, float high);

  template <class T>
  [[nodiscard]] Array<T> add(const std::string& name, std::vector<T> values) {
    Array<T> array(name, std::move(values));
    entries_.push_back({array});
    return array;
  }

  [[nodiscard]] Array<float> random(const std::string& name, std::size_t count, float low,
                                    float high) {
    return add(name, uniform(count, low, high));
  }

  template <class T = float>
  [[nodiscard]] Array<T> poisoned(const std::string& name, std::size_t count) {
    return add(name, std::vector<T>(count, poison<T>));
  }

  /// Makes `array` an output. If it has more than `samples` elements, that many are compared with
  /// the reference, the first and last among them, and the rest are only checked for poison.
  template <class T>
  void expect(const Array<T>& array, Reference reference, std::size_t samples = 1 << 18) {
    Entry& entry = find(array.device());
    entry.reference = std::move(reference);
    entry.samples = samples;
  }

  /// The first thing that is not as one launch should leave it.
  [[nodiscard]] std::optional<std::string> mismatch() const;

  /// The names of the arrays that no longer hold their initial values.
  [[nodiscard]] std::vector<std::string> changed() const;

  /// Puts the initial values back.
  void reset() const;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Entry& find(const void* device);

  std::mt19937 generator_{seed};
  std::vector<Entry> entries_;
};

}  // namespace hone::workloads

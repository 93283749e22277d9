#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/argument.hpp"
#include "tools/cli/arguments/scalar.hpp"

namespace hone::cli {

/// What a buffer or a global starts with: `values`, else random numbers, else zeros.
struct Contents {
  struct Random {
    ScalarType type;
    Number low = 0;
    Number high = 0;  ///< left out
  };

  std::size_t bytes = 0;
  std::vector<std::byte> values;
  std::optional<Random> random;

  [[nodiscard]] bool is_zeros() const { return values.empty() && !random; }
};

/// The range of random:N.
[[nodiscard]] Contents::Random default_range(ScalarType type);

/// Whether `word` starts with "zeros:", "random:" or "file:".
[[nodiscard]] bool names_contents(const std::string& word);

/// Such a word, for the elements that `pointer` points to. Throws UsageError, or NpyError.
[[nodiscard]] Contents parse_contents(const std::string& word, const Parameter& pointer);

/// Numbers with commas between, for the same. Throws UsageError.
[[nodiscard]] Contents parse_list(const std::string& word, const Parameter& pointer);

/// The same seed and stream give the same bytes on any machine.
[[nodiscard]] std::vector<std::byte> generate(Contents contents, std::uint64_t seed,
                                              std::uint32_t stream);

}  // namespace hone::cli

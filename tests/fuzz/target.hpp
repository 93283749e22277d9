#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// What the seeded tests and the libFuzzer programs share. See docs/contributing.md.
namespace hone::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  std::string name;
  /// Whether the reader took the input. Any exception that leaves it is a finding.
  bool (*check)(std::string_view input);
  /// Inputs that the reader takes.
  Texts (*seeds)();
  /// Pieces of the format, for a mutator to put in.
  Texts words;
};

[[nodiscard]] Target source_target();
[[nodiscard]] Target flags_target();
[[nodiscard]] Target expression_target();
[[nodiscard]] Target cubin_target();
[[nodiscard]] Target ptx_target();
[[nodiscard]] Target wire_target();
[[nodiscard]] Target record_target();
[[nodiscard]] Target npy_target();
[[nodiscard]] Target csv_target();
[[nodiscard]] Target python_target();
[[nodiscard]] Target t1_target();

inline void require(bool holds, const char* property) {
  if (!holds) {
    throw std::logic_error(std::string("this does not hold: ") + property);
  }
}

/// What `read` gives, or nothing if it throws the one type that it is documented to.
template <class Refusal>
auto unless_refused(auto read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

}  // namespace hone::fuzz

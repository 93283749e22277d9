#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/shape.hpp"
#include "tools/cli/arguments/scalar.hpp"

// Numbers as the command line writes them. The parse_ functions throw UsageError.
namespace hone::cli {

/// 1000000, -7, 0xff, 2.5e6 or 2^20. It is exact up to 2^64.
[[nodiscard]] std::optional<Number> read_integer(std::string_view text);

/// A value that `type` holds. Reals are rounded, but never to zero or to infinity.
[[nodiscard]] Number parse_number(std::string_view text, ScalarType type);

/// The same, to pass for a parameter of that type.
[[nodiscard]] Argument number_argument(const std::string& word, ScalarType type);

/// An integer of `least` to `most`. `what` starts the error.
[[nodiscard]] std::int64_t parse_count(const std::string& what, std::string_view text,
                                       std::int64_t least, std::int64_t most = INT64_MAX);

/// `fewest` to `most` positive integers with commas between.
[[nodiscard]] std::vector<std::int64_t> parse_counts(const std::string& what, std::string_view text,
                                                     std::size_t fewest, std::size_t most);

/// X[,Y[,Z]]
[[nodiscard]] Dim parse_dim(const std::string& what, std::string_view text);

}  // namespace hone::cli

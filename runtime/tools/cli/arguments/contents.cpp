#include "tools/cli/arguments/contents.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "tools/cli/arguments/npy.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

bool is_untyped(const Parameter& pointer) { return pointer.element_size == 0; }

ScalarType scalar_of(const Parameter& pointer) {
  const ScalarType type{pointer.scalar_kind, pointer.scalar_size};
  if (is_untyped(pointer)) {
    throw UsageError("its elements have no known type; give zeros:BYTES or file:x.npy");
  }
  if (!is_number(type)) {
    throw UsageError(
        "its elements are not made of one kind of number; give zeros:N, or tune it through the "
        "library (Kernel::tune), where your program makes the data");
  }
  return type;
}

std::size_t parse_bytes(const std::string& count, const Parameter& pointer) {
  const auto size = static_cast<std::int64_t>(std::max<std::size_t>(pointer.element_size, 1));
  return size * parse_count("N", count, 1, INT64_MAX / size);
}

Contents::Random parse_range(ScalarType type, const std::string& low, const std::string& high) {
  // HI is left out, so it may lie just past an integer type's end.
  const bool to_the_end = !is_real(type) && read_integer(high) == highest(type) + 1;
  const Contents::Random range{type, parse_number(low, type),
                               to_the_end ? highest(type) + 1 : parse_number(high, type)};
  if (!std::isfinite(range.low) || !std::isfinite(range.high) || range.low >= range.high) {
    throw UsageError("LO must be below HI, and both finite, as " + to_string(type));
  }
  return range;
}

Contents read_file(const std::string& path, const Parameter& pointer) {
  if (path.empty()) {
    throw UsageError("file: needs a path");
  }
  const auto type = is_untyped(pointer) ? std::nullopt : std::optional(scalar_of(pointer));
  try {
    Array array = read_npy(path);
    if (array.bytes.empty()) {
      throw NpyError("its array is empty");
    }
    if (type) {
      array = convert(std::move(array), *type);
      if (array.bytes.size() % pointer.element_size != 0) {
        throw NpyError("it has " + counted(array.count(), "number") + ", and each element takes " +
                       std::to_string(pointer.element_size / type->size));
      }
    }
    return {array.bytes.size(), std::move(array.bytes)};
  } catch (const NpyError& error) {
    throw NpyError("cannot use " + path + ": " + error.what());
  }
}

// The standard's distributions differ between libraries; its engines do not.
void fill(const Contents::Random& range, std::mt19937_64& engine, std::vector<std::byte>& bytes) {
  const ScalarType type = range.type;
  const Number width = range.high - range.low;
  const bool real = is_real(type);
  for (std::size_t at = 0; at + type.size <= bytes.size(); at += type.size) {
    const Number offset = width * (engine() * 0x1p-64L);
    store(type, range.low + (real ? offset : std::min(std::floor(offset), width - 1)), &bytes[at]);
    if (real && load(type, &bytes[at]) >= range.high) {  // rounding can reach it
      store(type, range.low, &bytes[at]);
    }
  }
}

}  // namespace

Contents::Random default_range(ScalarType type) {
  if (is_real(type)) {
    return {type, 0.5, 1.5};
  }
  return {type, 0, std::min<Number>(100, highest(type) + 1)};
}

bool names_contents(const std::string& word) {
  return word.starts_with("zeros:") || word.starts_with("random:") || word.starts_with("file:");
}

Contents parse_contents(const std::string& word, const Parameter& pointer) {
  if (word.starts_with("file:")) {
    return read_file(word.substr(word.find(':') + 1), pointer);
  }
  const std::vector<std::string> parts = split(word, ':');
  if (parts[0] == "zeros" && parts.size() == 2) {
    return {.bytes = parse_bytes(parts[1], pointer)};
  }
  if (parts[0] == "random" && (parts.size() == 2 || parts.size() == 4)) {
    const ScalarType type = scalar_of(pointer);
    return {
        .bytes = parse_bytes(parts[1], pointer),
        .random = parts.size() == 2 ? default_range(type) : parse_range(type, parts[2], parts[3])};
  }
  throw UsageError("'" + word + "' is not zeros:N, random:N, random:N:LO:HI or file:x.npy");
}

Contents parse_list(const std::string& word, const Parameter& pointer) {
  const ScalarType type = scalar_of(pointer);
  const std::vector<std::string> parts = split(word, ',');
  std::vector<std::byte> values(parts.size() * type.size);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    store(type, parse_number(parts[i], type), &values[i * type.size]);
  }
  return {values.size(), std::move(values)};
}

std::vector<std::byte> generate(Contents contents, std::uint64_t seed, std::uint32_t stream) {
  contents.values.resize(contents.bytes);
  if (contents.random) {
    std::seed_seq seeds{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
                        stream};
    std::mt19937_64 engine(seeds);
    fill(*contents.random, engine, contents.values);
  }
  return std::move(contents.values);
}

}  // namespace hone::cli

#include "tools/cli/formats/problem_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "tools/cli/arguments/contents.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using Memory = ProblemArgument::Memory;
using Fill = ProblemArgument::Fill;
using Bytes = std::vector<std::byte>;

/// The readers of numbers blame the command line, but here the fault is the file's.
template <class Work>
auto about(const ProblemArgument& argument, Work work) {
  try {
    return within(argument.origin, work);
  } catch (const UsageError& error) {
    throw FormatError(cat(argument.origin, ": ", error.what()));
  }
}

Argument match(const ProblemArgument& argument, const Parameter& parameter,
               std::vector<std::string>& warnings) {
  const bool is_scalar = argument.memory == Memory::scalar;
  const ScalarType type = is_scalar ? ScalarType{parameter.kind, parameter.size}
                                    : ScalarType{parameter.scalar_kind, parameter.scalar_size};
  if (is_scalar ? !is_number(type) : parameter.kind != TypeKind::pointer) {
    throw FormatError(cat("it is a ", is_scalar ? "Scalar" : "Vector", ", but the kernel takes ",
                          declaration(parameter)));
  }
  if (is_number(type) && type != argument.type && !argument.is_custom) {
    warnings.push_back(cat(argument.origin, " is ", to_string(argument.type),
                           ", but the kernel takes ", declaration(parameter),
                           is_scalar ? "; it is converted" : "; its bytes are passed as they are"));
  }
  return is_scalar ? number_argument(argument.value, type) : Argument(nullptr);
}

Bytes repeated(const ProblemArgument& argument) {
  const std::size_t size = argument.type.size;
  Bytes bytes(argument.bytes);
  store(argument.type, parse_number(argument.value, argument.type), bytes.data());
  for (std::size_t done = size; done < bytes.size(); done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  }
  return bytes;
}

/// Between 0 and FillValue, as KTT has it.
Contents::Random range_of(const ProblemArgument& argument) {
  const ScalarType type = argument.type;
  const Number end = parse_number(argument.value, float64);
  if (end == 0 || (!is_real(type) && end == 1)) {
    return default_range(type);  // or all would be 0, which tests nothing
  }
  const Number whole = is_real(type) ? end : std::trunc(end);
  if (!std::isfinite(end) || whole == 0 || whole < lowest(type) || whole > highest(type) + 1) {
    throw FormatError(cat("its FillValue ends no range of ", to_string(type)));
  }
  return {type, std::min<Number>(whole, 0), std::max<Number>(whole, 0)};
}

Bytes generated(const ProblemArgument& argument) {
  const ScalarType type = argument.type;
  Bytes bytes(argument.bytes);
  expr::List index{expr::make_integer(0)};
  for (std::size_t at = 0; at < bytes.size(); at += type.size, ++index[0].integer) {
    const expr::Value value = argument.generator->evaluate(index);
    const Number number = is_real(type) ? static_cast<Number>(as_real(value)) : truncated(value);
    if (!is_real(type) && !holds(type, number)) {
      throw FormatError(
          cat(described(value), " does not fit ", to_string(type), " with i=", index[0].integer));
    }
    store(type, number, &bytes[at]);
  }
  return bytes;
}

Bytes from_file(const ProblemArgument& argument) {
  return within(argument.file.string(), [&] {
    const std::string data =
        read_bytes(argument.file, argument.bytes != 0 ? argument.bytes : std::size_t{1} << 32U);
    if (data.empty() || data.size() < argument.bytes || data.size() % argument.type.size != 0) {
      throw FormatError(cat("it has ", counted(data.size(), "byte"), ", but ",
                            argument.bytes != 0
                                ? cat("Size and Type make ", argument.bytes)
                                : "must hold values of " + to_string(argument.type)));
    }
    const auto bytes = std::as_bytes(std::span(data));
    return Bytes(bytes.begin(), bytes.end());
  });
}

}  // namespace

std::vector<Argument> match_arguments(const Problem& problem,
                                      const std::vector<Parameter>& signature,
                                      std::vector<std::string>& warnings) {
  const auto is_passed = [](const ProblemArgument& one) { return one.memory != Memory::symbol; };
  const auto given = std::ranges::count_if(problem.arguments, is_passed);
  if (given != std::ssize(signature)) {
    throw FormatError(cat(signature_text(problem.kernel, signature), " takes ",
                          counted(signature.size(), "argument"), ", but the problem gives ",
                          given));
  }
  std::vector<Argument> list;
  for (const ProblemArgument& argument : problem.arguments) {
    if (is_passed(argument)) {
      list.push_back(
          about(argument, [&] { return match(argument, signature[list.size()], warnings); }));
    }
  }
  return list;
}

Bytes data_of(const ProblemArgument& argument, std::uint64_t seed, std::uint32_t stream) {
  return about(argument, [&] {
    switch (argument.fill) {
      case Fill::value:
        return repeated(argument);
      case Fill::random:
        return generate({.bytes = argument.bytes, .random = range_of(argument)},
                        argument.seed.value_or(seed), argument.seed ? 0 : stream);
      case Fill::generator:
        return generated(argument);
      default:
        return from_file(argument);
    }
  });
}

}  // namespace hone::cli

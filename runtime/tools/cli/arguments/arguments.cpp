#include "tools/cli/arguments/arguments.hpp"

#include <utility>

#include "tools/cli/arguments/npy_header.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

ScalarType type_of(const Parameter& parameter) { return {parameter.kind, parameter.size}; }

ParsedArgument parse_argument(const std::string& word, const Parameter& parameter) {
  if (parameter.kind != TypeKind::pointer) {
    if (names_contents(word)) {
      throw UsageError("it takes a number, but '" + word + "' is a buffer");
    }
    return number_argument(word, type_of(parameter));
  }
  if (word == "null") {
    return Argument(nullptr);
  }
  if (!names_contents(word)) {
    throw UsageError("it takes zeros:N, random:N[:LO:HI], file:x.npy or null, not '" + word + "'");
  }
  return ParsedArgument(std::in_place_type<Contents>, parse_contents(word, parameter));
}

std::string placeholders(const std::vector<Parameter>& parameters) {
  std::string text = "--";
  for (const Parameter& parameter : parameters) {
    text += parameter.kind == TypeKind::pointer ? " BUFFER" : " NUMBER";
  }
  return text;
}

}  // namespace

std::vector<ParsedArgument> parse_arguments(const std::string& kernel,
                                            const std::vector<Parameter>& parameters,
                                            const std::vector<std::string>& words) {
  const std::string signature = signature_text(kernel, parameters);
  const auto about = [&](std::size_t i, const char* problem) {
    return signature + ": argument " + std::to_string(i + 1) + " (" + declaration(parameters[i]) +
           "): " + problem;
  };
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind != TypeKind::pointer && !is_number(type_of(parameters[i]))) {
      throw UsageError(about(i,
                             "the command line gives only numbers and buffers, not a struct by "
                             "value. Tune this kernel through the library: Kernel::tune and "
                             "Kernel::launch take any struct"));
    }
  }
  if (words.size() != parameters.size()) {
    throw UsageError(signature + " takes " + counted(parameters.size(), "argument") +
                     ", but the command line gives " + std::to_string(words.size()) +
                     (parameters.empty() ? "" : "; end it with " + placeholders(parameters)));
  }
  std::vector<ParsedArgument> arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    try {
      arguments.push_back(parse_argument(words[i], parameters[i]));
    } catch (const UsageError& error) {
      throw UsageError(about(i, error.what()));
    } catch (const NpyError& error) {
      throw NpyError(about(i, error.what()));
    }
  }
  return arguments;
}

Argument argument_of(Buffer<std::byte>& buffer) {
  return Argument::array(buffer.data(), ElementType{}, buffer.size());
}

DeviceArguments upload(std::vector<ParsedArgument> arguments, std::uint64_t seed) {
  DeviceArguments device;
  for (std::uint32_t i = 0; i < arguments.size(); ++i) {
    auto* const contents = std::get_if<Contents>(&arguments[i]);
    if (contents == nullptr) {
      device.list.push_back(std::get<Argument>(arguments[i]));
      continue;
    }
    // GPU memory first, so that a mistyped size fails before it fills the host's.
    Buffer<std::byte>& buffer = device.buffers.emplace_back(contents->bytes);
    if (!contents->is_zeros()) {
      buffer.write(generate(std::move(*contents), seed, i));
    }
    device.list.push_back(argument_of(buffer));
  }
  return device;
}

}  // namespace hone::cli

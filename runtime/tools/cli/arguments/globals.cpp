#include "tools/cli/arguments/globals.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "hone/error.hpp"
#include "tools/cli/arguments/npy_header.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

// The copy is there because the compiler describes a struct in full only where it is used. Every
// name has a prefix, since the user's macros may be T or N.
constexpr const char* probe = R"(
template <class hone_t> struct hone_element { using hone_type = hone_t; };
template <class hone_t, decltype(sizeof(0)) hone_n>
struct hone_element<hone_t[hone_n]> : hone_element<hone_t> {};
__global__ void hone_global(hone_element<hone_variable>::hone_type* hone_one,
                            hone_variable* hone_all) {
  [[maybe_unused]] auto hone_copy = *hone_one;
}
)";

struct GlobalType {
  Parameter element;  // a pointer to one
  std::size_t bytes = 0;
};

// The library tells the types of parameters alone, so this declares a kernel with the variable's.
GlobalType type_of(const std::string& name, const TunedSource& tuned) {
  Options options = tuned.options;
  options.name = "--global";
  const std::string source = "#include \"" + std::filesystem::absolute(tuned.file).string() +
                             "\"\nusing hone_variable = decltype(" + name + ");" + probe;
  // A parameter that the name holds, even in a comment, is no macro, as for the tuned kernel.
  const std::string kernel = "hone_global /* " + tuned.kernel + " */";
  try {
    const auto parameters = Program::from_source(source, options)
                                .kernel(kernel, {.parameters = tuned.parameters})
                                .signature();
    return {parameters.at(0), parameters.at(1).element_size};
  } catch (const CompileError&) {
    throw UsageError(tuned.file + " has no __constant__ or __device__ variable of that name");
  }
}

bool is_name(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == ':';
  });
}

Contents parse_value(const std::string& value, const GlobalType& type) {
  Contents contents =
      names_contents(value) ? parse_contents(value, type.element) : parse_list(value, type.element);
  if (contents.bytes > type.bytes) {
    throw UsageError(
        "it has room for " +
        counted(type.bytes / std::max<std::size_t>(type.element.element_size, 1), "element") +
        " (" + counted(type.bytes, "byte") + "), and the value is " +
        counted(contents.bytes, "byte"));
  }
  return contents;
}

Global parse_global(const std::string& word, const TunedSource& tuned) {
  const std::size_t equals = word.find('=');
  const std::string name = word.substr(0, equals);
  if (equals == std::string::npos || !is_name(name)) {
    throw UsageError("--global takes NAME=VALUE, not '" + word + "'");
  }
  try {
    return {name, parse_value(word.substr(equals + 1), type_of(name, tuned))};
  } catch (const UsageError& error) {
    throw UsageError("--global " + name + ": " + error.what());
  } catch (const NpyError& error) {
    throw NpyError("--global " + name + ": " + error.what());
  }
}

}  // namespace

std::vector<Global> parse_globals(const std::vector<std::string>& words, const TunedSource& tuned) {
  std::vector<Global> globals;
  globals.reserve(words.size());
  for (const std::string& word : words) {
    globals.push_back(parse_global(word, tuned));
  }
  return globals;
}

void set_globals(const Program& program, std::vector<Global> globals, std::uint64_t seed) {
  std::uint32_t stream = UINT32_MAX;  // downward, since the arguments count up from 0
  for (Global& global : globals) {
    const std::vector<std::byte> bytes = generate(std::move(global.contents), seed, stream--);
    program.set_global(global.name, bytes.data(), bytes.size());
  }
}

}  // namespace hone::cli

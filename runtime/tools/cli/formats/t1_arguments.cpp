#include "tools/cli/formats/t1_arguments.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

using Memory = ProblemArgument::Memory;
using Fill = ProblemArgument::Fill;

constexpr std::int64_t most_bytes = std::int64_t{1} << 40U;

std::int64_t count_in(const Field& field, std::int64_t least, const expr::Scope& scope = {}) {
  return expr::PythonExpression(field.path(), field.text(), scope).count({}, least);
}

/// An integer's may be written 64.0, since the schema has only numbers.
std::string fill_value(const Field& field, bool is_required) {
  const std::string text =
      is_required ? field["FillValue"].text() : field["FillValue"].text_or("0");
  return text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
}

/// Returns the size of an element.
std::int64_t read_type(const Field& field, ProblemArgument& argument) {
  using enum TypeKind;
  const std::string name = field["Type"].text();
  if (name == "custom") {
    argument.type = {unsigned_integer, 1};
    argument.is_custom = true;
    return count_in(field["TypeSize"], 1);
  }
  std::map<std::string, std::pair<ScalarType, int>> types{{"bool", {{boolean, 1}, 1}},
                                                          {"int", {{signed_integer, 4}, 1}},
                                                          {"uint", {{unsigned_integer, 4}, 1}}};
  for (const std::size_t size : {1, 2, 4, 8}) {
    for (const ScalarType type : {ScalarType{signed_integer, size}, {unsigned_integer, size}}) {
      types[to_string(type)] = {type, 1};
    }
  }
  // As in OpenCL, float16 is sixteen floats.
  for (const int lanes : {1, 2, 4, 8, 16}) {
    const std::string suffix = lanes == 1 ? "" : std::to_string(lanes);
    types["half" + suffix] = {{half, 2}, lanes};
    types["float" + suffix] = {float32, lanes};
    types["double" + suffix] = {float64, lanes};
  }
  if (!types.contains(name)) {
    field["Type"].refuse(cat("is '", name,
                             "', but T1 has such types as int32, uint8, half, float, "
                             "float4, double and custom"));
  }
  argument.type = types.at(name).first;
  return static_cast<std::int64_t>(argument.type.size) * types.at(name).second;
}

void read_fill(const Field& field, ProblemArgument& argument,
               const std::filesystem::path& directory) {
  const std::string fill = field["FillType"].text_or("Constant");
  const Field source = field["DataSource"];
  if (fill == "Constant") {
    argument.value = fill_value(field, argument.memory == Memory::scalar);
  } else if (fill == "Random") {
    argument.fill = Fill::random;
    argument.value = fill_value(field, false);
    if (field["RandomSeed"]) {
      argument.seed = count_in(field["RandomSeed"], 0);
    }
  } else if (fill == "Generator") {
    argument.fill = Fill::generator;
    argument.generator.emplace(source.path(), source.text(), expr::Scope{{"i"}});
  } else if (fill == "BinaryRaw") {
    argument.fill = Fill::file;
    argument.file = directory / source.text();
  } else {
    field["FillType"].refuse(cat("is '", fill,
                                 "', but hone fills with Constant, Random, Generator "
                                 "or BinaryRaw; save the data as a raw file"));
  }
  if (argument.is_custom && argument.fill != Fill::file &&
      (argument.fill != Fill::value || parse_real(argument.value) != 0)) {
    field.refuse("has a custom type, so it takes only BinaryRaw, or Constant with 0");
  }
}

}  // namespace

void add_argument(Problem& problem, const Field& field, const expr::Scope& scope,
                  const std::filesystem::path& directory) {
  ProblemArgument argument{.origin = field.path(), .name = field["Name"].text_or("")};
  argument.origin += argument.name.empty() ? "" : cat(" (", argument.name, ')');
  const std::int64_t element = read_type(field, argument);
  const auto bytes = [&] {
    const std::int64_t count = count_in(field["Size"], 1, scope);
    if (count > most_bytes / element) {
      field["Size"].refuse("is more than " + byte_count(most_bytes));
    }
    return count * element;
  };
  const std::string memory = field["MemoryType"].text();
  if (memory == "Local") {
    problem.local_bytes += bytes();
    return;
  }
  if (memory == "Symbol") {
    argument.memory = Memory::symbol;
  } else if (memory == "Vector") {
    argument.memory = Memory::vector;
  } else if (memory != "Scalar") {
    field["MemoryType"].refuse(
        cat("is '", memory, "', but must be Scalar, Vector, Local or Symbol"));
  }
  if (const std::string place = field["MemType"].text_or("Global"); place != "Global") {
    if (place != "Constant" || argument.memory == Memory::scalar) {
      field["MemType"].refuse(cat("is '", place, "', but hone has only Constant, for a Vector"));
    }
    argument.memory = std::max(argument.memory, Memory::constant);
  }
  if (argument.memory >= Memory::constant) {
    argument.name = field["Name"].text();
  }
  read_fill(field, argument, directory);
  if (argument.memory == Memory::scalar) {
    if (argument.fill != Fill::value) {
      problem.warnings.push_back(argument.origin + " is a Scalar, so its FillType is ignored");
      argument.value = fill_value(field, true);
    }
  } else if (field["Size"] || (argument.fill != Fill::file && argument.memory != Memory::symbol)) {
    argument.bytes = bytes();
  } else if (argument.fill != Fill::file) {
    argument.bytes = element;
  }
  problem.arguments.push_back(std::move(argument));
}

}  // namespace hone::cli

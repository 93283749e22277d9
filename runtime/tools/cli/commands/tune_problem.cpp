#include "tools/cli/commands/tune_problem.hpp"

#include <xxhash.h>

#include <filesystem>
#include <iostream>
#include <utility>

#include "hone/program.hpp"
#include "tools/cli/arguments/arguments.hpp"
#include "tools/cli/formats/problem_data.hpp"
#include "tools/cli/formats/problem_launch.hpp"
#include "tools/cli/formats/problem_macros.hpp"
#include "tools/cli/formats/problem_space.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

namespace fs = std::filesystem;
using Memory = ProblemArgument::Memory;

constexpr std::size_t largest_problem = std::size_t{1} << 24U;

void warn(const std::string& path, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    std::cerr << "hone: warning: " << path << ": " << warning << '\n';
  }
}

Problem load_problem(const std::string& path) {
  const std::string bytes = read_bytes(path, largest_problem);
  Problem problem = read_problem(bytes, fs::path(path).parent_path());
  // The library's key sees neither the conditions nor the expressions of the launch.
  problem.flags += cat("; -DHONE_PROBLEM=", XXH3_64bits(bytes.data(), bytes.size()));
  return problem;
}

Program open_program(const Problem& problem, const std::string& path, Options options) {
  options.flags = problem.flags + "; " + options.flags;
  if (!problem.is_for_kernel_tuner) {
    return Program::from_file(problem.kernel_file, options);
  }
  const std::string file = fs::absolute(problem.kernel_file);
  (void)within(problem.kernel_file, [&] { return read_bytes(file); });
  options.name = path;
  return Program::from_source(cat(kernel_tuner_macros(problem), "#include \"", file, "\"\n"),
                              options);
}

/// Puts a buffer in place of each null, and sets the globals.
void make_data(const Problem& problem, const Program& program, const std::string& path,
               std::uint64_t seed, DeviceArguments& device) {
  std::size_t position = 0;
  std::uint32_t stream = 0;
  for (const ProblemArgument& argument : problem.arguments) {
    if (argument.memory == Memory::scalar) {
      ++position;
      continue;
    }
    // GPU memory first, so that a mistyped size fails before it fills the host's.
    Buffer<std::byte> buffer(argument.bytes);
    const std::vector<std::byte> data = data_of(argument, seed, stream++);
    if (argument.memory != Memory::symbol) {
      buffer = argument.bytes == 0 ? Buffer<std::byte>(data.size()) : std::move(buffer);
      buffer.write(data);
      device.list[position++] = argument_of(buffer);
      device.buffers.push_back(std::move(buffer));
    }
    try {
      if (argument.memory != Memory::vector) {
        program.set_global(argument.name, data.data(), data.size());
      }
    } catch (const CompileError& error) {
      if (argument.memory == Memory::symbol) {
        throw;
      }
      warn(path, {cat(argument.origin, " is passed only as a pointer: ", error.what())});
    } catch (const ArgumentError& error) {
      throw FormatError(cat(argument.origin, ": ", error.what()));
    }
  }
}

Tuning tune(const std::string& path, const Given& given, Settings settings, std::uint64_t seed) {
  const Problem problem = load_problem(path);
  warn(path, problem.warnings);
  // A slip in a condition should show at once, and not when the search happens upon it.
  if (!count_configurations(problem)) {
    warn(path, {"the space is too large to check in full; values for which a condition cannot be "
                "evaluated are passed over"});
  }
  KernelOptions options = kernel_options_of(problem, find_baseline(problem));
  options.budget = given.has("--budget") ? std::nullopt : problem.budget;

  ProgressBar bar("tuning");
  const Service service = open_service(std::move(settings), bar);
  const Program program = open_program(problem, path, program_options(given, service));
  const Kernel kernel = program.kernel(problem.kernel, options);
  const std::vector<Parameter> signature = kernel.signature();
  std::vector<std::string> warnings;
  DeviceArguments device{match_arguments(problem, signature, warnings)};
  warn(path, warnings);
  make_data(problem, program, path, seed, device);
  const auto shape = [&](const ParameterValues& values) {
    try {
      return shape_of(problem, values_for(problem, values));
    } catch (const FormatError&) {
      return grid(0, 1);  // the library passes over a variant with an empty shape
    }
  };
  return {kernel.tune(shape, device.list), signature, options.parameters, service.settings().mode};
}

std::string as_text(const Problem& problem, std::uint64_t count, const expr::List& baseline) {
  std::string text =
      cat("kernel    ", problem.kernel, " in ", problem.kernel_file.string(), "\nspace     ",
          counted(count, "configuration"), " of ", counted(problem.parameters.size(), "parameter"),
          " under ", counted(problem.conditions.size(), "condition"), '\n');
  if (count == 0) {
    return text;
  }
  std::string values = "baseline ";
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    values += cat(' ', problem.parameters[i].name, '=', source_text(baseline[i]));
  }
  const auto shape = shape_of(problem, baseline).data();
  return cat(text, wrapped(values, "         "), "launch    ", to_text(shape.extent), " blocks of ",
             to_text(shape.block), " threads, with ", byte_count(shape.shared_bytes),
             " of dynamic shared memory\n");
}

Result describe(const std::string& path, bool json) {
  Problem problem = load_problem(path);
  const auto look_for = [&](const fs::path& file) {
    if (std::error_code error; !file.empty() && !fs::exists(file, error)) {
      problem.warnings.push_back("there is no file " + file.string());
    }
  };
  look_for(problem.kernel_file);
  for (const ProblemArgument& argument : problem.arguments) {
    look_for(argument.file);
  }
  warn(path, problem.warnings);
  const std::optional<std::uint64_t> count = count_configurations(problem);
  if (!count) {
    throw FormatError(cat("its configurations cannot be counted in ", max_walk_steps,
                          " steps and 64 bits; tuning needs no count"));
  }
  const expr::List baseline = *count == 0 ? expr::List{} : find_baseline(problem);
  return {json ? problem_json(problem, *count, baseline) : as_text(problem, *count, baseline)};
}

}  // namespace

Tuning tune_problem(const Given& given, Settings settings, std::uint64_t seed) {
  const std::string& path = given.one("FILE");
  return within(path, [&] { return tune(path, given, std::move(settings), seed); });
}

Result describe_problem(const Given& given) {
  const std::string& path = given.one("FILE");
  return within(path, [&] { return describe(path, given.json()); });
}

}  // namespace hone::cli

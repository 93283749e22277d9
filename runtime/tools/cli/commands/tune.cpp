#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <utility>

#include "hone/program.hpp"
#include "support/io/output_file.hpp"
#include "tools/cli/arguments/arguments.hpp"
#include "tools/cli/arguments/globals.hpp"
#include "tools/cli/arguments/launch_shape.hpp"
#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/arguments/user_parameters.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/commands/tune_problem.hpp"
#include "tools/cli/expression/option_expression.hpp"
#include "tools/cli/formats/t4.hpp"
#include "tools/cli/output/report_text.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

constexpr const char* tune_footer =
    R"(A FILE that ends in .json is a T1 problem, as Kernel Tuner and KTT have them. It gives the
kernel, its parameters, the shape and the arguments.

Otherwise give --threads, or --grid with --block. After -- comes an ARG for each parameter:
  42, -0.5, true      a number, checked against the parameter's type
  zeros:N             N elements of the type that the parameter points to
  random:N[:LO:HI]    uniform in [LO, HI); by default [0.5, 1.5), or [0, 100) for integers
  file:x.npy          a NumPy array
  null                a null pointer
Integers may be written 1000000, 1e6 or 2^20.

Constraints, and the sizes of the shape, are integer expressions over the parameters, with
  + - * / // % ^   == != < <= > >=   && || !   min(a,b) max(a,b) ceil_div(a,b)

Examples:
  hone tune saxpy.cu saxpy --threads 2^24 -- 2^24 2.0 random:2^24 random:2^24
  hone tune product.cu product --grid 16,16 --block 16,16 -- zeros:2^16 file:a.npy file:b.npy 256
  hone tune blur.cu blur --threads 1e6 --global taps=.25,.5,.25 -- zeros:1e6 random:1e6 1e6
  hone tune matmul.cu matmul --param TILE=16,8,32 --block TILE,TILE \
    --grid 'ceil_div(1000,TILE),ceil_div(1000,TILE)' \
    -- zeros:1e6 random:1e6 random:1e6 1e3 1e3 1e3
  hone tune convolution.json --dry-run
  hone tune convolution.json --budget 60s --t4 results.json)";

KernelOptions parse_kernel_options(const Given& given) {
  KernelOptions options{.parameters = parse_parameters(given.all("--param"))};
  for (const std::string& text : given.all("--constraint")) {
    options.constraints.emplace_back(
        [expression = OptionExpression("--constraint", text, options.parameters)](
            const ParameterValues& values) { return expression.evaluate(values) != 0; });
  }
  return options;
}

// A slip in an expression should show at once, and not when the search happens upon it.
void rehearse(const KernelOptions& options, const LaunchShape& shape) {
  constexpr std::size_t most = 10000;
  for_each_combination(options.parameters, most, [&](const ParameterValues& values) {
    if (std::ranges::all_of(options.constraints,
                            [&](const auto& holds) { return holds(values); })) {
      (void)shape(values);
    }
  });
}

template <class Parse>
auto parse_setting(const Given& given, const std::string& name, Parse parse) {
  try {
    return parse(given.one(name));
  } catch (const SettingError& error) {
    throw UsageError(name + ": " + error.what());
  }
}

// In the library a variable beats a setting, but what is typed for one run should beat both.
Settings parse_settings(const Given& given) {
  Settings settings = default_settings();
  if (given.has("--budget")) {
    settings.budget = parse_setting(given, "--budget", parse_budget);
    unsetenv("HONE_BUDGET");
  }
  if (given.has("--precision")) {
    settings.precision = parse_setting(given, "--precision", parse_precision);
    unsetenv("HONE_PRECISION");
  }
  if (given.has("--retune")) {
    settings.mode = Mode::retune;
    unsetenv("HONE_MODE");
  }
  return settings;
}

Tuning tune_source(const Given& given, Settings settings, std::uint64_t seed) {
  const KernelOptions kernel_options = parse_kernel_options(given);
  const LaunchShape shape(given, kernel_options.parameters);
  const std::optional<Shape> fixed = shape.fixed();
  rehearse(kernel_options, shape);
  ProgressBar bar("tuning");
  const Service service = open_service(std::move(settings), bar);
  const Options options = program_options(given, service);
  const Program program = Program::from_file(given.one("FILE"), options);
  const Kernel kernel = program.kernel(given.one("KERNEL"), kernel_options);
  const std::vector<Parameter> parameters = kernel.signature();
  auto arguments = parse_arguments(kernel.name(), parameters, given.all("ARG"));
  auto globals =
      parse_globals(given.all("--global"),
                    {given.one("FILE"), options, given.one("KERNEL"), kernel_options.parameters});

  const DeviceArguments device = upload(std::move(arguments), seed);
  set_globals(program, std::move(globals), seed);
  const Report report = kernel.tune(fixed ? ShapeSource(*fixed) : ShapeSource(shape), device.list);
  return {report, parameters, kernel_options.parameters, service.settings().mode};
}

bool names_problem(const Given& given) { return lowercase(given.one("FILE")).ends_with(".json"); }

void check_usage(const Given& given) {
  if (names_problem(given)) {
    for (const std::string option :
         {"KERNEL", "ARG", "--threads", "--grid", "--block", "--shared-bytes",
          "--shared-bytes-per-thread", "--block-limits", "--grid-stride", "--param", "--constraint",
          "--key", "--global"}) {
      if (given.has(option)) {
        throw UsageError(option +
                         " does not go with a T1 problem, which describes the whole launch");
      }
    }
  } else if (!given.has("KERNEL")) {
    throw UsageError("KERNEL is required, unless FILE is a T1 problem that ends in .json");
  } else if (given.has("--dry-run")) {
    throw UsageError("--dry-run goes with a T1 problem; 'hone inspect' compiles with no GPU");
  }
  if (given.has("--t4") && given.has("--dry-run")) {
    throw UsageError("--dry-run has no results for --t4");
  }
  if (std::error_code error;
      given.has("--t4") &&
      std::filesystem::equivalent(given.one("--t4"), given.one("FILE"), error)) {
    throw UsageError("--t4 would overwrite " + given.one("FILE"));
  }
}

/// Returns what went wrong.
std::optional<std::string> write_t4(const OutputFile& file, const Tuning& tuning) {
  if (!tuning.report.baseline.time_us) {
    return "nothing was timed, so no T4 file is written";
  }
  try {
    file.write(to_t4(tuning.report, tuning.parameters));
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

Result tune(const Given& given) {
  check_usage(given);
  const std::int64_t seed = given.has("--seed") ? parse_count("--seed", given.one("--seed"), 0) : 0;
  const Settings settings = parse_settings(given);
  if (given.has("--dry-run")) {
    return describe_problem(given);
  }
  const bool t4_takes_stdout = given.has("--t4") && takes_stdout(given, given.one("--t4"));
  std::optional<OutputFile> t4;
  if (given.has("--t4")) {
    t4.emplace(given.one("--t4"), FileKind{"a file of 'hone tune --t4'", is_own_t4});
  }
  const Tuning tuning = (names_problem(given) ? tune_problem : tune_source)(given, settings, seed);
  const Report& report = tuning.report;
  Result result{given.json()
                    ? to_json(report) + "\n"
                    : signature_lines(report.kernel, tuning.signature) +
                          report_text(report, given.has("--all") ? SIZE_MAX : default_rows)};
  if (report.outcome == Outcome::untuned && tuning.mode != Mode::cached &&
      tuning.mode != Mode::baseline) {
    result.failure = report.kernel + " was not tuned: " + report.reason;
  } else if (t4) {
    result.failure = write_t4(*t4, tuning);
  }
  if (t4_takes_stdout) {
    std::cerr << std::exchange(result.output, "");
  }
  return result;
}

}  // namespace

Command tune_command() {
  using enum Option::Count;
  std::vector<Option> options = with_source_options({
      {"ARG", "", "The kernel's arguments, after --", repeated},
      {"--threads", "X[,Y,Z]", "At least this many threads; the kernel guards its bounds"},
      {"--grid", "X[,Y,Z]", "Blocks, as in <<<grid, block>>>"},
      {"--block", "X[,Y,Z]", "Threads a block, as in <<<grid, block>>>"},
      {"--shared-bytes", "N", "Dynamic shared memory for each block"},
      {"--shared-bytes-per-thread", "N", "More of it, for each thread of the block"},
      {"--block-limits", "LO,HI", "The kernel is right for any power-of-two block in this range"},
      {"--grid-stride", "", "The kernel loops in steps of the grid, so tune the grid too"},
      {"--param", "NAME=V1,V2,...", "Tune a macro or template argument; V1 is the baseline",
       repeated},
      {"--constraint", "EXPR", "Try only values for which this holds, such as 'X*Y <= 1024'",
       repeated},
      {"--key", "N[,...]", "Up to four problem sizes that the shape does not show"},
      {"--global", "NAME=VALUE", "Set a __constant__ or __device__ variable: 1,2,3 or a buffer",
       repeated},
      {"--budget", "TIME", "Such as 500ms or 30s, or exhaustive (default: 10s)"},
      {"--precision", "PRECISION", "ieee, exact, or a tolerance such as 1e-5 (default: ieee)"},
      {"--retune", "", "Tune even if the cache has a choice"},
      {"--seed", "N", "For random: buffers (default: 0)"},
      {"--all", "", "Show every trial, not only the fastest"},
      {"--t4", "FILE", "Write every trial to this file, as T4"},
      {"--dry-run", "", "Count a T1 problem's configurations; needs no GPU"},
  });
  std::ranges::find(options, "FILE", &Option::name)->help = "CUDA source, or a T1 problem";
  std::ranges::find(options, "KERNEL", &Option::name)->count = optional;
  return {"tune", "Time a kernel's variants on the GPU, and cache the fastest", tune_footer,
          options, tune};
}

}  // namespace hone::cli

#include <climits>
#include <cstdlib>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/globals.hpp"
#include "cli/numbers.hpp"
#include "cli/report_text.hpp"
#include "cli/setup.hpp"
#include "cli/text.hpp"
#include "cli/usage_error.hpp"
#include "hone/program.hpp"

namespace hone::cli {
namespace {

constexpr const char* footer =
    R"(Give --threads, or --grid with --block. After -- comes an ARG for each parameter:
  42, -0.5, true      a number, checked against the parameter's type
  zeros:N             N elements of the type that the parameter points to
  random:N[:LO:HI]    uniform in [LO, HI); by default [0.5, 1.5), or [0, 100) for integers
  file:x.npy          a NumPy array
  null                a null pointer
Integers may be written 1000000, 1e6 or 2^20.

Examples:
  hone tune saxpy.cu saxpy --threads 2^24 -- 2^24 2.0 random:2^24 random:2^24
  hone tune product.cu product --grid 16,16 --block 16,16 -- zeros:2^16 file:a.npy file:b.npy 256
  hone tune blur.cu blur --threads 1e6 --global taps=.25,.5,.25 -- zeros:1e6 random:1e6 1e6)";

Shape parse_extent(const Given& given) {
  const bool fixed = given.has("--grid") || given.has("--block");
  if (given.has("--threads") == fixed || given.has("--grid") != given.has("--block")) {
    throw UsageError(
        "give either --threads X[,Y,Z], and hone picks the block, or both --grid and --block");
  }
  if (!fixed) {
    return threads(parse_dim("--threads", given.one("--threads")));
  }
  if (given.has("--block-limits")) {
    throw UsageError("--block-limits goes with --threads, since --block fixes the block");
  }
  return grid(parse_dim("--grid", given.one("--grid")), parse_dim("--block", given.one("--block")));
}

Shape parse_shape(const Given& given) {
  const auto bytes = [&](const std::string& name) {
    return given.has(name) ? parse_count(name, given.one(name), 0, INT_MAX) : 0;
  };
  Shape shape = parse_extent(given)
                    .shared_bytes(bytes("--shared-bytes"))
                    .shared_bytes_per_thread(bytes("--shared-bytes-per-thread"));
  if (given.has("--block-limits")) {
    const auto limits = parse_counts("--block-limits", given.one("--block-limits"), 2, 2);
    if (limits[0] > limits[1]) {
      throw UsageError("--block-limits takes LO,HI with the lower first, not " +
                       given.one("--block-limits"));
    }
    shape = shape.block_limits(limits[0], limits[1]);
  }
  if (given.has("--key")) {
    auto keys = parse_counts("--key", given.one("--key"), 1, 4);
    keys.resize(4);
    shape = shape.key(keys[0], keys[1], keys[2], keys[3]);
  }
  return shape;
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

Result tune(const Given& given) {
  const Shape shape = parse_shape(given);
  const std::int64_t seed = given.has("--seed") ? parse_count("--seed", given.one("--seed"), 0) : 0;
  ProgressBar bar("tuning");
  const Service service = open_service(parse_settings(given), bar);
  const Options options = program_options(given, service);
  const Program program = Program::from_file(given.one("FILE"), options);
  const Kernel kernel = program.kernel(given.one("KERNEL"));
  const std::vector<Parameter> parameters = kernel.signature();
  auto arguments = parse_arguments(kernel.name(), parameters, given.all("ARG"));
  auto globals = parse_globals(given.all("--global"), given.one("FILE"), options);

  const DeviceArguments device = upload(std::move(arguments), seed);
  set_globals(program, std::move(globals), seed);
  const Report report = kernel.tune(shape, device.list);

  Result result{given.json()
                    ? to_json(report) + "\n"
                    : signature_lines(kernel.name(), parameters) +
                          report_text(report, given.has("--all") ? SIZE_MAX : default_rows)};
  const Mode mode = service.settings().mode;
  if (report.outcome == Outcome::untuned && mode != Mode::cached && mode != Mode::baseline) {
    result.failure = kernel.name() + " was not tuned: " + report.reason;
  }
  return result;
}

}  // namespace

Command tune_command() {
  using enum Option::Count;
  return {"tune", "Time a kernel's variants on the GPU, and cache the fastest", footer,
          with_source_options({
              {"ARG", "", "The kernel's arguments, after --", repeated},
              {"--threads", "X[,Y,Z]", "At least this many threads; the kernel guards its bounds"},
              {"--grid", "X[,Y,Z]", "Blocks, as in <<<grid, block>>>"},
              {"--block", "X[,Y,Z]", "Threads a block, as in <<<grid, block>>>"},
              {"--shared-bytes", "N", "Dynamic shared memory for each block"},
              {"--shared-bytes-per-thread", "N", "More of it, for each thread of the block"},
              {"--block-limits", "LO,HI",
               "The kernel is right for any power-of-two block in this range"},
              {"--key", "N[,...]", "Up to four problem sizes that the shape does not show"},
              {"--global", "NAME=VALUE",
               "Set a __constant__ or __device__ variable: 1,2,3 or a buffer", repeated},
              {"--budget", "TIME", "Such as 500ms or 30s, or exhaustive (default: 10s)"},
              {"--precision", "TOLERANCE", "Such as 1e-6, or exact (default: 1e-5)"},
              {"--retune", "", "Tune even if the cache has a choice"},
              {"--seed", "N", "For random: buffers (default: 0)"},
              {"--all", "", "Show every trial, not only the fastest"},
          }),
          tune};
}

}  // namespace hone::cli

#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "hone/error.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/usage_error.hpp"
#include "tools/launcher/entry.hpp"

namespace hone::cli {
namespace {

constexpr int done = 0;
constexpr int failed = 1;
constexpr int wrong_usage = 2;

constexpr const char* footer =
    R"(To tune a program without editing it, build it with 'hone nvcc' in place of nvcc.

Examples:
  make NVCC="hone nvcc"
  hone doctor
  hone inspect saxpy.cu saxpy --arch sm_80,sm_90
  hone tune saxpy.cu saxpy --threads 1e6 -- 1e6 2.0 random:1e6 random:1e6
  hone cache list
  hone report

'hone COMMAND --help' has more. Exit status: 0 done, 1 failed, 2 wrong usage.)";

Command root_command() {
  return {.name = "hone",
          .summary = "Finds the fastest way to compile and launch a CUDA kernel.",
          .footer = footer,
          .subcommands = {inspect_command(), tune_command(), replay_command(), doctor_command(),
                          cache_command(), stats_command(), report_command()}};
}

int finish(const Result& result, bool json, int failure_status) {
  std::cout << (json && result.failure ? with_error(result.output, *result.failure) : result.output)
            << std::flush;
  if (result.failure) {
    std::cerr << "hone: " << *result.failure << '\n';
    return failure_status;
  }
  if (!std::cout) {
    std::cerr << "hone: cannot write to standard output\n";
    return failed;
  }
  return done;
}

int run_and_report(const std::vector<std::string>& words) {
  const bool json = asks_for_json(words);
  try {
    return finish(run(root_command(), words), json, failed);
  } catch (const UsageError& error) {
    return finish({.failure = error.what()}, json, wrong_usage);
  } catch (const ArgumentError& error) {
    return finish({.failure = error.what()}, json, wrong_usage);
  } catch (const SettingError& error) {
    // It is about an option, since open_service() has dealt with the variables.
    return finish({.failure = error.what()}, json, wrong_usage);
  } catch (const std::bad_alloc&) {
    return finish({.failure = "out of host memory"}, json, failed);
  } catch (const std::exception& error) {
    return finish({.failure = error.what()}, json, failed);
  }
}

}  // namespace
}  // namespace hone::cli

int main(int argc, char** argv) {
  if (argc > 1 && hone::launcher::names_compiler(argv[1])) {
    return hone::launcher::hand_over(argv);
  }
  return hone::cli::run_and_report({argc > 0 ? argv + 1 : argv, argv + argc});
}

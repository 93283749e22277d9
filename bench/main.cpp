#include <getopt.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "bench/measure.hpp"
#include "bench/output.hpp"
#include "support/io/output_file.hpp"

namespace hone::bench {
namespace {

constexpr const char* usage =
    R"(usage: hone-bench-kernels [--kernels DIR] [--only NAME] [--json FILE]

Tunes each kernel in kernels_src/ by launching it, checks its output against a CPU reference, and
prints a Markdown table. Needs a GPU.

  --kernels DIR  where the kernels are (default: kernels_src above the build directory, or here)
  --only NAME    just this kernel; may be repeated
  --json FILE    also write every trial to FILE

The HONE_ variables apply: a second run reads the cache, unless HONE_MODE=retune, and the maths
flags win only under a tolerance, such as HONE_PRECISION=1e-5.
Exit status: 0 done, 1 failed or wrong output, 2 wrong usage.
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Request {
  std::string directory;
  std::vector<std::string> names;
  std::string json_file;
  bool help = false;
};

std::string default_directory() {
  const auto bin = std::filesystem::canonical("/proc/self/exe").parent_path();
  const auto above_build = bin.parent_path().parent_path() / "kernels_src";
  return exists(above_build) ? above_build.string() : "kernels_src";
}

std::string known_name(const std::string& name) {
  const std::vector<std::string> names = workloads::names();
  if (std::ranges::find(names, name) == names.end()) {
    std::string message = "no kernel is named " + name + "; the kernels are";
    for (const std::string& known : names) {
      message += " " + known;
    }
    throw UsageError(message);
  }
  return name;
}

Request parse(int argc, char** argv) {
  constexpr std::array<option, 5> options{{{"kernels", required_argument, nullptr, 'k'},
                                           {"only", required_argument, nullptr, 'o'},
                                           {"json", required_argument, nullptr, 'j'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {}}};
  Request request{.directory = default_directory()};
  for (int found = 0; (found = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    switch (found) {
      case 'k':
        request.directory = optarg;
        break;
      case 'o':
        request.names.push_back(known_name(optarg));
        break;
      case 'j':
        request.json_file = optarg;
        break;
      case 'h':
        request.help = true;
        break;
      default:
        throw UsageError("see --help");  // getopt_long has said what is wrong
    }
  }
  if (optind < argc) {
    throw UsageError(std::string("unexpected argument ") + argv[optind] + "; see --help");
  }
  if (request.names.empty()) {
    request.names = workloads::names();
  }
  return request;
}

int run(const Request& request) {
  if (request.help) {
    std::cout << usage;
    return 0;
  }
  std::optional<OutputFile> json;
  if (!request.json_file.empty()) {
    json.emplace(request.json_file,
                 FileKind{"the results of hone-bench-kernels", [](std::string_view start) {
                            return start.starts_with('{') &&
                                   start.find("\"driver\"") != std::string_view::npos;
                          }});
  }
  const Service service;
  const Machine machine = real_machine(service);
  std::vector<Result> results;
  results.reserve(request.names.size());
  for (const std::string& name : request.names) {
    results.push_back(measure(service, request.directory, name, workloads::Size::benchmark));
  }
  std::cout << to_markdown(machine, results);
  if (json) {
    json->write(to_json(machine, results));
  }
  const auto is_wrong = [](const Result& result) { return result.mismatch.has_value(); };
  return std::ranges::any_of(results, is_wrong) ? 1 : 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  try {
    return hone::bench::run(hone::bench::parse(argc, argv));
  } catch (const hone::bench::UsageError& error) {
    std::cerr << "hone-bench-kernels: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "hone-bench-kernels: " << error.what() << '\n';
    return 1;
  }
}

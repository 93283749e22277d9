#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iomanip>
#include <iostream>

#include "bench/measure.hpp"

namespace hone::bench {
namespace {

constexpr const char* usage = R"(usage: hone-bench-axes [KERNELS_DIR]

Prints a Markdown table of the gain from each code-generation axis alone, at the baseline and at the
winner, for each kernel in kernels_src/. It states a tolerance of 1e-5, and needs a GPU.
)";

using Row = std::vector<std::pair<std::string, double>>;
using Tune = std::function<Report(const KernelOptions&)>;

constexpr std::array extra_axes{"smem-spilling", "align", "dlcm", "register-usage-level",
                                "carveout"};

/// The best time without the axis over the best time with it. Below 1, it only does harm.
double gain(const Tune& tune, const std::string& flags, const std::string& axis) {
  // Only a variant that spills can spill to shared memory.
  const Report report =
      tune({.flags = flags + " -" + axis + "=auto" +
                     (axis == "smem-spilling" ? " -maxrregcount=auto -launch-bounds=auto" : "")});
  const std::string& plain = report.baseline.flags;
  const std::size_t at = plain.find('-' + axis + '=');
  const std::string unset = plain.substr(at, plain.find(' ', at) - at) + ' ';
  double without = INFINITY;
  double with = INFINITY;
  for (const Trial& trial : report.trials) {
    double& best = (trial.flags + ' ').find(unset) != std::string::npos ? without : with;
    best = std::min(best, trial.time_us.value_or(INFINITY));
  }
  return std::isinf(with) ? 1 : without / with;
}

Row extras(const Tune& tune) {
  std::string others;
  for (const char* axis : {"-smem-spilling=false", "-align=none", "-dlcm=default",
                           "-register-usage-level=5", "-carveout=default"}) {
    others += std::string(" ") + axis;
  }
  const std::string winner = tune({.flags = others}).winner.flags;
  Row row;
  for (const std::string axis : extra_axes) {
    row.emplace_back(axis + ", baseline", gain(tune, "-rest=baseline", axis));
    row.emplace_back(axis + ", winner", gain(tune, winner, axis));
  }
  return row;
}

void print_row(const std::string& name, const Row& row) {
  std::cout << "| " << name << " |";
  for (const auto& [title, value] : row) {
    std::cout << ' ' << std::fixed << std::setprecision(3) << value << " |";
  }
  std::cout << '\n' << std::flush;
}

void print_header(const Row& row) {
  std::string rule = "|---|";
  std::cout << "| kernel |";
  for (const auto& [title, value] : row) {
    std::cout << ' ' << title << " |";
    rule += "--:|";
  }
  std::cout << '\n' << rule << '\n';
}

void run(const std::string& directory) {
  const Service service({.mode = Mode::retune, .precision = 1e-5, .log = LogLevel::warning});
  const Machine machine = real_machine(service);
  std::cout << machine.gpu << "; " << machine.nvrtc << "\n\n";
  const std::vector<std::string> names = workloads::names();
  Row mean;
  for (const std::string& name : names) {
    const workloads::Workload work = workloads::make_workload(name, workloads::Size::benchmark);
    const Row row = extras([&](const KernelOptions& options) {
      return workloads::load_kernel(directory, name, {.service = service}, options)
          .tune(work.shape, work.arguments);
    });
    if (mean.empty()) {
      print_header(row);
      mean.resize(row.size(), {"", 1});
    }
    print_row('`' + name + '`', row);
    for (std::size_t i = 0; i < row.size(); ++i) {
      mean[i] = {row[i].first,
                 mean[i].second * std::pow(row[i].second, 1.0 / static_cast<double>(names.size()))};
    }
  }
  print_row("geometric mean", mean);
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::bench;
  try {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
      std::cerr << usage;
      return 2;
    }
    run(argc == 2 ? argv[1] : "kernels_src");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "hone-bench-axes: " << error.what() << '\n';
    return 1;
  }
}

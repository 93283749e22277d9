// A time-stepping solver that tunes before its loop and prints what hone chose. It follows a
// spherical pulse, for which the exact solution is known.
//
//   wave_solver [KERNELS_DIR [CELLS_A_SIDE]]

#include <cmath>
#include <cstdlib>
#include <hone/hone.hpp>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr float spacing = 10;  // metres
constexpr float stride = 4;    // metres that the wave travels in one step

// The pulse in a cube of n^3 cells, after it has travelled `distance` metres.
std::vector<float> exact_pulse(int n, double distance) {
  const double width = n / 10.0 * spacing;
  const auto profile = [&](double r) { return r * std::exp(-r * r / (width * width)); };
  const double centre = n / 2.0 - 0.25;  // on no cell, so that r is never 0
  std::vector<float> field;
  for (int z = 0; z < n; ++z) {
    for (int y = 0; y < n; ++y) {
      for (int x = 0; x < n; ++x) {
        const double r = spacing * std::hypot(x - centre, y - centre, z - centre);
        field.push_back(
            static_cast<float>((profile(r - distance) + profile(r + distance)) / 2 / r));
      }
    }
  }
  return field;
}

double relative_error(const std::vector<float>& field, const std::vector<float>& exact) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    difference += std::pow(field[i] - exact[i], 2);
    norm += std::pow(exact[i], 2);
  }
  return std::sqrt(difference / norm);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : "kernels_src";
  const long side = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 256;
  if (side < 32 || side > 1024) {
    std::cerr << "CELLS_A_SIDE must be from 32 to 1024\n";
    return 2;
  }
  const int n = static_cast<int>(side);
  const int steps = n / 3;  // the pulse does not reach the boundary

  const auto wave = hone::Program::from_file(directory + "/wave.cu").kernel("wave");
  hone::Buffer<float> previous(exact_pulse(n, -stride));
  hone::Buffer<float> current(exact_pulse(n, 0));
  const hone::Buffer<float> velocity(std::vector<float>(current.size(), stride));
  const hone::Shape shape = hone::threads(n, n, n);

  // The first launch would tune by itself. tune() does so without launching, and returns a Report.
  const hone::Report report = wave.tune(shape, previous, current, velocity, n, n, n, spacing);
  std::cout << hone::to_table(report, 10) << "\n"
            << hone::to_string(report.outcome) << ", with a speed-up of " << report.speedup()
            << ". To run just this variant:\n"
            << "  HONE_FLAGS='" << report.pin() << "'\n\n";

  for (int step = 0; step < steps; ++step) {
    wave.launch(shape, previous, current, velocity, n, n, n, spacing);
    std::swap(previous, current);
  }

  const double error = relative_error(current.read(), exact_pulse(n, double{stride} * steps));
  std::cout << "relative error after " << steps << " steps: " << error << '\n';
  return error < 0.02 ? 0 : 1;
} catch (const hone::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

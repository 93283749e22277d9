// An application that gives hone its settings in code, and takes hone's log into its own.
//
//   own_service [KERNELS_DIR]

#include <chrono>
#include <cmath>
#include <hone/hone.hpp>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : "kernels_src";

  // A HONE_ variable still beats each of these, so that users can overrule the application.
  hone::Settings settings;
  settings.budget = std::chrono::seconds(5);
  settings.precision = 1e-6;
  settings.flags = "-ftz=false";  // keep denormal numbers, and search the other axes
  settings.log_sink = [](const hone::LogRecord& record) {
    std::cout << "[pricer] " << record.message << '\n';
    if (record.report != nullptr) {
      std::cout << "[pricer] registers a thread: " << record.report->winner.resources.registers
                << '\n';
    }
  };

  hone::Options options;
  options.service = hone::Service(settings);
  const auto program = hone::Program::from_file(directory + "/black_scholes.cu", options);

  // Half-year options on a share at 42, with strikes from 40 to 60.
  const int n = 20000;
  std::vector<float> strikes(n);
  for (int i = 0; i < n; ++i) {
    strikes[i] = 40 + 20 * static_cast<float>(i) / n;
  }
  const hone::Buffer<float> strike(strikes);
  const hone::Buffer<float> spot(std::vector<float>(n, 42));
  const hone::Buffer<float> years(std::vector<float>(n, 0.5F));
  const hone::Buffer<float> call(n);
  const hone::Buffer<float> put(n);
  const float rate = 0.1F;
  const float volatility = 0.2F;
  program.kernel("black_scholes")
      .launch(hone::threads(n), call, put, spot, strike, years, n, rate, volatility);

  // The formula gives 4.7594 and 0.8086 for the first strike.
  const float first_call = call.read().front();
  const float first_put = put.read().front();
  std::cout << "[pricer] strike 40: call " << first_call << ", put " << first_put << '\n';
  return std::abs(first_call - 4.7594) < 1e-4 && std::abs(first_put - 0.8086) < 1e-4 ? 0 : 1;
} catch (const hone::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

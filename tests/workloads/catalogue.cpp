#include "workloads/catalogue.hpp"

#include <array>
#include <bit>
#include <stdexcept>

#include "hone/program.hpp"

namespace hone::workloads {
namespace {

struct Listing {
  const char* name;
  Workload (*make)(Size);
};

constexpr auto catalogue = std::to_array<Listing>({
    {"wave", wave},
    {"flux_args", flux_args},
    {"flux_struct", flux_struct},
    {"matmul", matmul},
    {"nbody", nbody},
    {"black_scholes", black_scholes},
    {"lorenz96", lorenz96},
    {"adam", adam},
    {"dot_product", dot_product},
    {"saxpy", saxpy},
    {"convolve", convolve},
    {"lennard_jones", lennard_jones},
    {"permute", permute},
    {"nearest_centroid", nearest_centroid},
});

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> all;
  all.reserve(catalogue.size());
  for (const Listing& listing : catalogue) {
    all.emplace_back(listing.name);
  }
  return all;
}

Workload make_workload(const std::string& name, Size size) {
  for (const Listing& listing : catalogue) {
    if (name == listing.name) {
      return listing.make(size);
    }
  }
  throw std::invalid_argument("no workload is named " + name);
}

Kernel load_kernel(const std::string& directory, const std::string& name, const Options& options,
                   const KernelOptions& kernel_options) {
  return Program::from_file(directory + "/" + name + ".cu", options).kernel(name, kernel_options);
}

std::string describe(std::initializer_list<int> sizes, const std::string& unit) {
  std::string text;
  for (const unsigned size : sizes) {
    text += text.empty() ? "" : " x ";
    text += size > 65536 && std::has_single_bit(size)
                ? "2^" + std::to_string(std::countr_zero(size))
                : std::to_string(size);
  }
  return text + " " + unit;
}

}  // namespace hone::workloads

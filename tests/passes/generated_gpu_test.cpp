#include <gmock/gmock.h>

#include "cuda/driver_fixture.hpp"
#include "cuda/module.hpp"
#include "passes/generator.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

constexpr int parts_on_gpu = 16;

class GeneratedOnGpu : public DriverTest, public testing::WithParamInterface<int> {
 protected:
  /// After two launches in a row, of which the second may overlap the first.
  static Bytes memory_after(const Specimen& specimen, const std::string& flags, CUdeviceptr copy) {
    const Specimen::Rewritten variant = specimen.rewritten(flags);
    const cuda::Module module(specimen.assembled(variant));
    std::vector<Bytes> values = specimen.arguments(copy);
    std::vector<void*> arguments(values.size());
    std::ranges::transform(values, arguments.begin(), [](Bytes& value) { return value.data(); });
    upload(copy, specimen.memory());
    for (int launches = 2; launches != 0; --launches) {
      ok(cuda::launch(cu(), module.function("k"), variant.geometry, nullptr, arguments.data()));
    }
    return download<std::uint8_t>(copy, specimen.memory().size());
  }
};

TEST_P(GeneratedOnGpu, GiveThePlainBits) {
  const CUdeviceptr copy = allocate(std::size_t{16} << 20U);
  for (const std::uint64_t seed : seeds_of_part(GetParam(), parts_on_gpu, 64)) {
    const Generated kernel = generate(seed);
    const Specimen specimen(kernel.body, kernel.call, cat("sm_", device_architecture()));
    const Bytes plain = memory_after(specimen, "", copy);
    for (const std::string& flags : kernel.flags) {
      EXPECT_TRUE(memory_after(specimen, flags, copy) == plain)
          << "seed " << seed << ", " << flags << '\n'
          << kernel.body;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Part, GeneratedOnGpu, testing::Range(0, parts_on_gpu));

}  // namespace
}  // namespace hone::test

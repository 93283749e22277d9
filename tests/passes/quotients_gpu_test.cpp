#include <gmock/gmock.h>

#include "cuda/driver_fixture.hpp"
#include "cuda/module.hpp"
#include "passes/specimen.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

// Each thread hashes the results for 2^16 values of `j`, so that all of them see every 32-bit one.
// `x` has those bits. `edge` has a mantissa next to that of a power of two, or any for an odd `j`.
constexpr const char* quotient_loop = R"(
    const auto mixed = [](unsigned long long v) {
      v = (v ^ v >> 31) * 0x9E3779B97F4A7C15ULL;
      return (v ^ v >> 29) * 0xBF58476D1CE4E5B9ULL;
    };
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long hash = 0;
    for (unsigned step = 0; step < 65536; ++step) {
      const unsigned j = i << 16 | step;
      const unsigned long long p = mixed(j + 1ULL), q = mixed(p);
      const unsigned long long edge = j & 1 ? q : (q >> 52 << 52) + int(p << 26) / (1 << 26);
      const float x = __uint_as_float(j);
      const float y = __uint_as_float(j & 1 ? q : (q >> 55 << 23) + int(p << 26) / (1 << 26));
      const double u = j % 97 == 0 ? x * 0.0 : __longlong_as_double(p), w = __longlong_as_double(edge);
      const double result = RESULT;
      hash = hash * 1000003 + __double_as_longlong(result);
    }
    wide[i] = __longlong_as_double(hash);)";

class QuotientsOnGpu : public DriverTest, public testing::WithParamInterface<const char*> {};

TEST_P(QuotientsOnGpu, HaveTheBitsOfTheInstruction) {
  const Specimen specimen(cat("#define RESULT ", GetParam(), '\n', quotient_loop), {256, 256},
                          cat("sm_", device_architecture()));
  const CUdeviceptr copy = allocate(specimen.memory().size());
  const auto memory_after = [&](const std::string& flags) {
    const Specimen::Rewritten variant = specimen.rewritten(flags);
    const cuda::Module module(specimen.assembled(variant));
    std::vector<Bytes> values = specimen.arguments(copy);
    std::vector<void*> arguments(values.size());
    std::ranges::transform(values, arguments.begin(), [](Bytes& value) { return value.data(); });
    upload(copy, specimen.memory());
    ok(cuda::launch(cu(), module.function("k"), variant.geometry, nullptr, arguments.data()));
    return download<std::uint8_t>(copy, specimen.memory().size());
  };
  ASSERT_NE(specimen.assembled(specimen.rewritten("-inline-div")).code,
            specimen.assembled(specimen.rewritten("")).code);
  const Bytes plain = memory_after("");
  EXPECT_TRUE(plain != specimen.memory());
  EXPECT_TRUE(memory_after("-inline-div") == plain);
  EXPECT_TRUE(memory_after("-inline-div -fold=all") == plain);
}

INSTANTIATE_TEST_SUITE_P(Of, QuotientsOnGpu,
                         testing::Values("sqrtf(x)", "1 / x", "x / y", "y / x", "x / knobs.scale",
                                         "x / 41.0f", "x / 1.99999988f", "sqrt(w)", "sqrt(u)",
                                         "1 / w", "u / w", "w / u", "w / 1.9999999999999998"));

}  // namespace
}  // namespace hone::test

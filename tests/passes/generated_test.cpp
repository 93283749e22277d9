#include <gmock/gmock.h>

#include "passes/generator.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

constexpr int emulated_parts = 2;

class GeneratedKernels : public testing::TestWithParam<int> {};

TEST_P(GeneratedKernels, GiveThePlainBitsInTheEmulator) {
  int regrouped = 0;
  for (const std::uint64_t seed : seeds_of_part(GetParam(), emulated_parts, 40)) {
    const Generated kernel = generate(seed);
    SCOPED_TRACE(cat("seed ", seed, ", ", to_string(kernel.call.grid), " blocks of ",
                     to_string(kernel.call.block), '\n', kernel.body));
    const Specimen specimen(kernel.body, kernel.call);
    Bytes plain;
    ASSERT_NO_THROW(plain = specimen.emulated(specimen.rewritten("")));
    for (const std::string& flags : kernel.flags) {
      const Specimen::Rewritten variant = specimen.rewritten(flags);
      EXPECT_NO_THROW(EXPECT_TRUE(specimen.emulated(variant) == plain) << flags) << flags;
      regrouped += variant.geometry.extra && plain != specimen.memory() ? 1 : 0;
    }
    EXPECT_NO_THROW((void)specimen.assembled(specimen.rewritten(kernel.flags.back())))
        << kernel.flags.back();
  }
  EXPECT_GT(regrouped, 0);
}

INSTANTIATE_TEST_SUITE_P(Part, GeneratedKernels, testing::Range(0, emulated_parts));

}  // namespace
}  // namespace hone::test

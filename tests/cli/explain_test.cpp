#include "tools/cli/output/explain.hpp"

#include <gmock/gmock.h>

#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string plain = "-prec-div=true -maxrregcount=none";

InspectedVariant variant(const std::string& arch, const std::string& flags, int registers,
                         int warps, int spill_bytes = 0,
                         const std::vector<std::string>& limits = {"registers"}) {
  return {.arch = arch,
          .flags = flags,
          .resources = {registers, spill_bytes},
          .block = 256,
          .occupancy = {warps / 8, warps, 64, limits},
          .is_baseline = flags == plain};
}

std::string explained(const std::vector<InspectedVariant>& variants) {
  return join(explain({.variants = variants}), "\n");
}

TEST(Explain, NamesTheCapThatReachesTheNextStepAndItsSpill) {
  const std::string text = explained({
      variant("sm_90", plain, 56, 32),
      variant("sm_90", "-prec-div=true -maxrregcount=40", 40, 48, 96),
      variant("sm_90", "-prec-div=true -maxrregcount=48", 48, 40, 24),
      variant("sm_90", "-prec-div=false -maxrregcount=48", 47, 40),
      variant("sm_90", "-prec-div=true -maxrregcount=80", 70, 24),
  });
  EXPECT_THAT(text, HasSubstr("56 registers hold occupancy to 50% (32 of 64 warps)"));
  EXPECT_THAT(text, HasSubstr("-maxrregcount=48 reaches with 48 registers and 24 bytes of spills "
                              "(-prec-div=false -maxrregcount=48: no spills)"));
  EXPECT_THAT(text, HasSubstr("Nothing was timed"));
}

TEST(Explain, SaysWhenMoreRegistersDoNotMatter) {
  const std::string text =
      explained({variant("sm_80", plain, 20, 64, 0, {"warps"}), variant("sm_90", plain, 32, 64)});
  EXPECT_THAT(text, HasSubstr("20 registers on sm_80 and 32 on sm_90"));
  EXPECT_THAT(text, HasSubstr("does not change occupancy, which is 100%"));
  EXPECT_THAT(text, Not(HasSubstr("next step")));
}

TEST(Explain, SaysWhereMoreRegistersCostWarps) {
  const std::string text =
      explained({variant("sm_80", plain, 32, 64), variant("sm_90", plain, 40, 48)});
  EXPECT_THAT(text, HasSubstr("registers limit it on sm_90 but not on sm_80"));
  EXPECT_THAT(text, HasSubstr("No variant here has more"));
}

TEST(Explain, OffersNoCapWhereSharedMemorySetsTheSameLimit) {
  const std::string text =
      explained({variant("sm_80", plain, 64, 32, 0, {"registers", "shared memory"}),
                 variant("sm_90", plain, 32, 40, 0, {"shared memory"})});
  EXPECT_THAT(text, HasSubstr("not because of registers"));
  EXPECT_THAT(text, HasSubstr("by shared memory, so fewer than 64 registers would not raise it"));
}

TEST(Explain, OffersAHigherCapToABaselineThatSpills) {
  EXPECT_THAT(explained({variant("sm_90", plain, 128, 16, 200),
                         variant("sm_90", "-prec-div=true -maxrregcount=255", 190, 8)}),
              HasSubstr("spills 200 bytes; -maxrregcount=255 has no spills, at 12% occupancy"));
}

TEST(Explain, SaysWhenTheBlockCannotLaunch) {
  EXPECT_THAT(explained({variant("sm_90", plain, 32, 0, 0, {"shared memory"})}),
              HasSubstr("cannot launch with 256 threads a block; the limit is shared memory"));
}

}  // namespace
}  // namespace hone::cli

#include "dispatch/variable_copy.hpp"

#include <gmock/gmock.h>

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class CopyOfAVariable : public ::testing::Test {
 protected:
  void write(std::uint64_t offset, std::uint32_t value) {
    copy.note_write(offset, &value, sizeof value);
  }
  [[nodiscard]] std::vector<Constant> steady_at(std::uint32_t offset) const {
    return steady_among({{"v", offset, 4}}, {{"v", copy.steady()}});
  }

  VariableCopy copy;
};

TEST_F(CopyOfAVariable, KnowsOnlyWhatWasWrittenWhole) {
  write(2, 0x01020304);
  EXPECT_THAT(steady_at(2), ElementsAre(Constant{"v", 2, 4, false, 0x01020304}));
  EXPECT_THAT(steady_at(0), IsEmpty());
  EXPECT_THAT(steady_at(4), IsEmpty());
  EXPECT_FALSE(copy.watch({"v", 0, 2, false, 0}));
}

TEST_F(CopyOfAVariable, SecondChangeIsACounters) {
  for (const std::uint32_t value : {1, 1, 2, 2}) {
    write(0, value);
  }
  EXPECT_THAT(steady_at(0), ElementsAre(Constant{"v", 0, 4, false, 2}));
  write(0, 3);
  EXPECT_THAT(steady_at(0), IsEmpty());
}

TEST_F(CopyOfAVariable, WatchFollowsEveryWrite) {
  const std::atomic<bool>& holds = copy.watch({"v", 4, 4, false, 7});
  EXPECT_FALSE(holds);
  write(4, 7);
  EXPECT_TRUE(holds);
  write(6, 1);
  EXPECT_FALSE(holds);
  write(6, 0);
  EXPECT_TRUE(holds);
  copy.note_write(7, nullptr, 1);
  EXPECT_FALSE(holds);
}

TEST_F(CopyOfAVariable, KeepsOnlyTheStartOfALargeOne) {
  const std::vector<std::uint8_t> large(1U << 20U);
  copy.note_write(8, large.data(), large.size());
  copy.note_write(UINT64_MAX, large.data(), 2);
  EXPECT_EQ(copy.steady().size(), foldable_constant_bytes);
}

}  // namespace
}  // namespace hone::test

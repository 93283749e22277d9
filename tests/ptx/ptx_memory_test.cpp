#include "backend/ptx_memory.hpp"

#include <array>
#include <atomic>
#include <latch>
#include <thread>

#include "ptx/fixture.hpp"

namespace hone::test {
namespace {

TEST(PtxMemory, ThreadsThatAskTogetherMakeItOnce) {
  constexpr int count = 4;
  PtxMemory memory;
  std::atomic<int> made = 0;
  std::latch ready(count);
  std::array<std::jthread, count> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      ready.arrive_and_wait();
      EXPECT_NE(memory.find_or_make("key",
                                    [&] {
                                      ++made;
                                      std::this_thread::sleep_for(std::chrono::milliseconds(20));
                                      return std::make_shared<const Build>();
                                    }),
                nullptr);
    });
  }
  std::ranges::for_each(threads, &std::jthread::join);
  EXPECT_EQ(made, 1);
}

TEST(PtxMemory, KeepsNeitherFailuresNorWhatIsLongUnused) {
  PtxMemory memory;
  const auto make = [] { return std::make_shared<const Build>(); };
  const auto fail = []() -> SharedBuild { throw CompileError("cancelled"); };
  EXPECT_THAT([&] { (void)memory.find_or_make("used", fail); }, refuses("cancelled"));
  const SharedBuild used = memory.find_or_make("used", make);
  const std::weak_ptr<const Build> unused = memory.find_or_make("unused", make);
  for (int other = 0; other < 100; ++other) {
    (void)memory.find_or_make(std::to_string(other), make);
    ASSERT_EQ(memory.find_or_make("used", make), used);
  }
  EXPECT_TRUE(unused.expired());
}

}  // namespace
}  // namespace hone::test

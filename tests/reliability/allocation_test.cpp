#include <array>
#include <cstdlib>
#include <new>

#include "reliability/fixture.hpp"

namespace {
thread_local long allocations = 0;
}

// libhone gets these too. The driver is written in C, and does not.
__attribute__((noinline, visibility("default"))) void* operator new(std::size_t bytes) {
  ++allocations;
  void* const memory = std::malloc(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
__attribute__((noinline)) void operator delete(void* memory) noexcept { std::free(memory); }
__attribute__((noinline)) void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace hone::test {
namespace {

using WarmLaunch = ReliabilityTest;

TEST_F(WarmLaunch, AllocatesNothingWithEveryGuard) {
  settings.flags = "-rest=baseline -fold=all -restrict=all -align=all";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const OwnStream stream;
  const Kernel scale = kernel("scale");
  const auto allocations_in = [&](int launches) {
    const long before = allocations;
    for (int i = 0; i < launches; ++i) {
      scale.launch(threads(n).stream(stream.get()), out, in, 2, n);
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_in(1), 0);
  EXPECT_EQ(allocations_in(100), 0);
  EXPECT_THAT(only_choice().guard, HasSubstr("pointers apart"));
}

TEST_F(WarmLaunch, AllocatesNothingForArgumentsTypedAtRunTime) {
  settings.flags = "-rest=baseline -fold=all -restrict=all -align=all";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Kernel scale = kernel("scale");
  const float factor = 2;
  const auto allocations_in = [&](int launches) {
    const long before = allocations;
    for (int i = 0; i < launches; ++i) {
      const std::array list{Argument::array(out.data(), {TypeKind::floating, 4}, n),
                            Argument::array(in.data(), {TypeKind::floating, 4}, n),
                            Argument::bytes(&factor, sizeof factor), Argument::bytes(&n, sizeof n)};
      scale.launch(threads(n), ArgumentList(list.data(), list.size()));
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_in(1), 0);
  EXPECT_EQ(allocations_in(100), 0);
  EXPECT_THAT(only_choice().guard, HasSubstr("pointers apart"));
}

}  // namespace
}  // namespace hone::test

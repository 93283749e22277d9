#include "interpose/registry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace hone::test {
namespace {

TEST(KernelRegistry, FindsEachOfManyKernelsUntilItsUnitGoes) {
  Registry registry;
  const HoneUnit first{};
  const HoneUnit second{};
  const std::vector<char> functions(5000);
  for (const char& function : functions) {
    registry.add_kernel(&first, &function, "k", nullptr);
  }
  registry.add_handle(&second, &functions[7]);
  EXPECT_TRUE(std::ranges::all_of(functions, [&](const char& function) {
    return registry.find(&function)->host_function == &function;
  }));
  EXPECT_EQ(registry.find(&second), registry.find(&functions[7]));
  EXPECT_EQ(registry.find(&first), nullptr);

  registry.add_kernel(&second, &functions[1], "k", nullptr);
  EXPECT_NE(registry.find(&functions[1])->twin, nullptr);
  registry.remove_unit(&second);
  EXPECT_EQ(registry.find(&functions[1])->twin, nullptr);
  registry.remove_unit(&first);
  EXPECT_EQ(registry.find(&second), nullptr);
  registry.add_kernel(&first, &functions[2], "other", nullptr);
  EXPECT_EQ(registry.find(&functions[2])->twin, nullptr);
}

}  // namespace
}  // namespace hone::test

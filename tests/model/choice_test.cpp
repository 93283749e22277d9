#include "model/choice.hpp"

#include <gtest/gtest.h>

namespace hone {
namespace {

Specialisation assuming(Guard guard, bool synchronizes) {
  Specialisation specialisation{.variant = {.guard = std::move(guard)}};
  specialisation.variant.build.traits.accesses.synchronizes = synchronizes;
  return specialisation;
}

TEST(StoredChoice, FirstGenerationLosesRestrictWhereTheKernelSynchronizes) {
  Choice choice{.specialisations = {assuming({.no_alias = {{0, 1}}}, true),
                                    assuming({.no_alias = {{0, 1}}}, false),
                                    assuming({.values = {{2, 4, 7}}}, true)}};
  Choice current = choice;
  current.generation = choice_generation;
  EXPECT_FALSE(drop_unsafe(current));

  EXPECT_TRUE(drop_unsafe(choice));
  ASSERT_EQ(choice.specialisations.size(), 2U);
  EXPECT_FALSE(choice.specialisations.front().variant.build.traits.accesses.synchronizes);
}

}  // namespace
}  // namespace hone

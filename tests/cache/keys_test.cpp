#include "cache/keys.hpp"

#include <gtest/gtest.h>

#include <set>

#include "space/pinned.hpp"

namespace hone::test {
namespace {

/// Of the signature and of the choice.
std::pair<std::string, std::string> stored_keys(const std::string& flags, double precision,
                                                std::vector<UserParameter> parameters = {}) {
  const Source source{.hash = "0123456789abcdef"};
  Pinned pinned{"k", pins_for(parse_flags(flags, "test"), "k")};
  pinned.declare(std::move(parameters));
  const Recipe baseline = pinned.baseline_recipe();
  return {signature_key(source, baseline),
          choice_key({source, baseline, pinned.pins.axes, precision, "GPU", "sm_90", "n<=1024",
                      pinned.parameters})};
}

// Users' caches and exports hold these. An axis whose plain value adds an option would change them.
TEST(Keys, SignaturesAndChoicesKeepTheKeysThatTheyWereStoredUnder) {
  const auto plain = stored_keys("", ieee);
  EXPECT_EQ(plain.first, "7f78a1bdbdac479bd5e9eeed6b5df678");
  EXPECT_EQ(plain.second, "e586106be68deee3ed0cdc642417f7a3");

  const auto pinned = stored_keys(
      "-DN=3 -block=128 -dlcm=cg -fold=n -ftz=true -launch-bounds=256,2 -maxrregcount=64", 1e-5,
      {{"TILE", {16, 32}}});
  EXPECT_EQ(pinned.first, "dafcbdca7dcb0f25a7b9ce3716b6645f");
  EXPECT_EQ(pinned.second, "9d5ce2c3893701704b0cd310ccffc3fd");
}

TEST(Keys, EveryPartOfARecipeCounts) {
  const std::vector<Recipe> recipes{{},
                                    {.kernel = "k"},
                                    {.options = {"k"}},
                                    {.macros = {{"k", "1"}}},
                                    {.wrapper = Wrapper{}},
                                    {.wrapper = Wrapper{.parameters = 1}},
                                    {.wrapper = Wrapper{.folds = {{0, 4, 1}}}},
                                    {.wrapper = Wrapper{.folds = {{0, 8, 1}}}},
                                    {.wrapper = Wrapper{.restricted = {0}}},
                                    {.wrapper = Wrapper{.aligned = {0}}},
                                    {.wrapper = Wrapper{.max_threads = 32}},
                                    {.wrapper = Wrapper{.min_blocks = 32}},
                                    {.wrapper = Wrapper{.max_registers = 32}},
                                    {.wrapper = Wrapper{.spills_to_shared = true}},
                                    {.passes = {{"a"}}},
                                    {.passes = {{"a", {1}}}},
                                    {.passes = {{"a"}, {"b"}}},
                                    {.passes = {{"b"}, {"a"}}}};
  std::set<std::string> keys;
  for (const Recipe& recipe : recipes) {
    keys.insert(build_key({}, recipe, "sm_90", {}));
    keys.insert(signature_key({}, recipe));
  }
  EXPECT_EQ(keys.size(), 2 * recipes.size());
}

}  // namespace
}  // namespace hone::test

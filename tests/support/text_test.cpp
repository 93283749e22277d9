#include "support/text.hpp"

#include <gtest/gtest.h>

#include "support/hash.hpp"

namespace hone::test {
namespace {

TEST(Text, NumberMustBeWholeAndFinite) {
  EXPECT_EQ(parse_integer("-12"), -12);
  EXPECT_EQ(parse_real("2.5e-1"), 0.25);
  for (const char* text : {"", "1x", "1 ", "inf", "1e999"}) {
    EXPECT_FALSE(parse_integer(text) || parse_real(text)) << text;
  }
}

TEST(Text, NumbersArePrintedShort) {
  EXPECT_EQ(scientific(2e-8), "2e-8");
  EXPECT_EQ(scientific(1.54e-5), "1.5e-5");
  EXPECT_EQ(scientific(9.99), "1e1");
  EXPECT_EQ(byte_count(1), "1 byte");
  EXPECT_EQ(byte_count(25U << 19U), "12.5 MiB");
}

TEST(Text, GlobMatchesTheWholeName) {
  EXPECT_TRUE(matches_glob("wave*", "wave"));
  EXPECT_TRUE(matches_glob("*a?e<*>", "ns::wawave<float*>"));
  EXPECT_FALSE(matches_glob("wave", "wave2"));
  EXPECT_FALSE(matches_glob("wave?", "wave"));
  EXPECT_TRUE(matches_glob("k<int[4]>\\*", "k<int[4]>\\a/b"));
  EXPECT_FALSE(matches_glob("k[ab]", "ka"));
}

TEST(Hash, IsXxh3AndKeepsBoundaries) {
  EXPECT_EQ(hash_of(""), "99aa06d3014798d86001c324468d497f");
  EXPECT_NE(Hasher().add("ab").add("c").digest(), Hasher().add("a").add("bc").digest());
}

}  // namespace
}  // namespace hone::test

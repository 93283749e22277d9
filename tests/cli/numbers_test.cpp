#include "tools/cli/arguments/numbers.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "cli/scalar_types.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using ::testing::HasSubstr;

constexpr ScalarType int64{TypeKind::signed_integer, 8};
constexpr ScalarType bfloat16{TypeKind::bfloat16, 2};
constexpr ScalarType boolean{TypeKind::boolean, 1};

std::string refusal(const std::string& text, ScalarType type) {
  try {
    return "accepted as " + to_text(parse_number(text, type));
  } catch (const UsageError& error) {
    return error.what();
  }
}

Number from_bits(ScalarType type, unsigned bits) {
  return load(type, reinterpret_cast<const std::byte*>(&bits));
}

TEST(Numbers, IntegersHaveSeveralSpellings) {
  for (const char* text : {"1000000", "+1000000", "1e6", "1E+6", "0.1e7", "10^6", "0xf4240"}) {
    EXPECT_EQ(parse_number(text, int64), 1000000) << text;
  }
  EXPECT_EQ(parse_number("-2^20", int64), -1048576);
  EXPECT_EQ(parse_number("010", int64), 10);
}

TEST(Numbers, AnythingElseIsNoInteger) {
  for (const char* text : {"", "-", "--1", "1.5", "2.0", "1.25e1", "1e-3", "e6", "1e", "2^", "2^-1",
                           "0x", "1 ", "7u"}) {
    EXPECT_THAT(refusal(text, int64), HasSubstr("is not an integer")) << text;
  }
}

TEST(Numbers, IntegersAreCheckedToTheLastValue) {
  EXPECT_EQ(parse_number("-128", int8), -128);
  EXPECT_EQ(parse_number("-2^63", int64), INT64_MIN);
  EXPECT_EQ(parse_number("18446744073709551615", uint64), UINT64_MAX);
  EXPECT_EQ(refusal("128", int8), "128 is out of range for int8, which holds -128 to 127");
  for (const char* text : {"2^63", "-9223372036854775809", "9^99999999999", "1e99999999999"}) {
    EXPECT_THAT(refusal(text, int64), HasSubstr("out of range")) << text;
  }
  EXPECT_THAT(refusal("-1", uint64), HasSubstr("out of range"));
  EXPECT_THAT(refusal("18446744073709551616", uint64), HasSubstr("out of range"));
}

TEST(Numbers, RealsRoundButNeverToZeroOrInfinity) {
  EXPECT_EQ(parse_number("0.1", float32), 0.1F);
  EXPECT_EQ(parse_number("-.5e-3", float64), -.5e-3);
  EXPECT_EQ(parse_number("2^10", half), 1024);
  EXPECT_EQ(parse_number("-inf", float32), -INFINITY);
  EXPECT_TRUE(std::isnan(parse_number("nan", half)));
  EXPECT_THAT(refusal("1e39", float32), HasSubstr("out of range for float32"));
  EXPECT_THAT(refusal("1e999", float64), HasSubstr("out of range for float64"));
  EXPECT_THAT(refusal("65520", half), HasSubstr("-65504 to 65504"));
  EXPECT_THAT(refusal("1e-50", float32), HasSubstr("would be 0"));
  for (const char* text : {"", "1,5", "0.5f", "+-1", "one"}) {
    EXPECT_THAT(refusal(text, float32), HasSubstr("is not a number")) << text;
  }
}

TEST(Numbers, ABoolIsTrueOrFalse) {
  EXPECT_EQ(parse_number("true", boolean), 1);
  EXPECT_EQ(parse_number("0", boolean), 0);
  EXPECT_THAT(refusal("2", boolean), HasSubstr("true, false"));
}

TEST(Numbers, ADimHasOneToThreePositiveSizes) {
  EXPECT_EQ(parse_dim("--threads", "2^10"), Dim(1024));
  EXPECT_EQ(parse_dim("--threads", "4,1e2,6"), Dim(4, 100, 6));
  for (const char* text : {"", "0", "-4", "4,", "1,2,3,4", "4x4", "2^32,2^31"}) {
    EXPECT_THROW((void)parse_dim("--threads", text), UsageError) << text;
  }
}

TEST(Scalar, ShortFloatsHaveTheirKnownValues) {
  EXPECT_EQ(from_bits(half, 0x0001), 0x1p-24L);
  EXPECT_EQ(from_bits(half, 0x3555), 0.333251953125L);
  EXPECT_EQ(from_bits(half, 0xc000), -2);
  for (unsigned bits = 0; bits <= 0x7f80; ++bits) {
    ASSERT_EQ(from_bits(bfloat16, bits), std::bit_cast<float>(bits << 16)) << bits;
  }
}

TEST(Scalar, ShortFloatsRoundToNearestEven) {
  for (const ScalarType type : {half, bfloat16}) {
    for (unsigned bits = 0; from_bits(type, bits) < highest(type); ++bits) {
      const Number below = from_bits(type, bits);
      const Number above = from_bits(type, bits + 1);
      const Number tie = (below + above) / 2;
      ASSERT_EQ(nearest(type, -below), -below) << bits;
      ASSERT_EQ(nearest(type, std::nextafter(tie, below)), below) << bits;
      ASSERT_EQ(nearest(type, std::nextafter(tie, above)), above) << bits;
      ASSERT_EQ(nearest(type, tie), bits % 2 == 0 ? below : above) << bits;
    }
  }
}

}  // namespace
}  // namespace hone::cli

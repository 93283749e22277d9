#include "tools/cli/arguments/contents.hpp"

#include <gmock/gmock.h>

#include <set>

#include "cli/npy_writer.hpp"
#include "cli/scalar_types.hpp"
#include "common/environment.hpp"

namespace hone::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Parameter pointer_to(ScalarType scalar, std::size_t element_size) {
  return {"p", "T*", TypeKind::pointer, 8, element_size, scalar.kind, scalar.size};
}

std::vector<std::byte> bytes(const std::string& word, const Parameter& pointer,
                             std::uint64_t seed = 0, std::uint32_t stream = 0) {
  return generate(parse_contents(word, pointer), seed, stream);
}

std::set<Number> distinct(const std::string& word, ScalarType type) {
  const std::vector<std::byte> data = bytes(word, pointer_to(type, type.size));
  std::set<Number> values;
  for (std::size_t at = 0; at < data.size(); at += type.size) {
    values.insert(load(type, &data[at]));
  }
  return values;
}

std::string refusal(const std::string& word, const Parameter& pointer = pointer_to(float32, 4)) {
  try {
    return "accepted as " + std::to_string(parse_contents(word, pointer).bytes) + " bytes";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(Contents, NCountsElements) {
  EXPECT_EQ(bytes("zeros:2^4", pointer_to(float64, 8)), std::vector<std::byte>(128));
  EXPECT_EQ(bytes("random:10", pointer_to(float32, 16)).size(), 160U);
  EXPECT_EQ(bytes("zeros:10", pointer_to({}, 24)).size(), 240U);
  EXPECT_EQ(bytes("zeros:10", pointer_to({}, 0)).size(), 10U);
}

TEST(Contents, RandomRealsFillTheirRangeAndLeaveOutItsEnd) {
  for (const ScalarType type :
       {float32, float64, ScalarType{TypeKind::half, 2}, ScalarType{TypeKind::bfloat16, 2}}) {
    const std::set<Number> values = distinct("random:1e4", type);
    EXPECT_GE(*values.begin(), 0.5);
    EXPECT_LT(*values.begin(), 0.51);
    EXPECT_GT(*values.rbegin(), 1.49);
    EXPECT_LT(*values.rbegin(), 1.5);
  }
}

TEST(Contents, RandomIntegersTakeEveryValueOfTheirRange) {
  EXPECT_THAT(distinct("random:1000:-2:2", int8), ElementsAre(-2, -1, 0, 1));
  EXPECT_THAT(distinct("random:1000", {TypeKind::boolean, 1}), ElementsAre(0, 1));
  EXPECT_EQ(distinct("random:1e4", uint64).size(), 100U);
  EXPECT_EQ(distinct("random:1e4:-128:128", int8).size(), 256U);
  EXPECT_GT(*distinct("random:100:0:2^64", uint64).rbegin(), INT64_MAX);
}

TEST(Contents, SeedAndStreamDecideTheValues) {
  const Parameter floats = pointer_to(float32, 4);
  EXPECT_EQ(bytes("random:8", floats, 1, 2), bytes("random:8", floats, 1, 2));
  EXPECT_NE(bytes("random:8", floats, 1, 2), bytes("random:8", floats, 1, 3));
  EXPECT_NE(bytes("random:8", floats, 1, 2), bytes("random:8", floats, 1 + (1UL << 32), 2));
}

TEST(Contents, ARefusalSaysWhatIsWrong) {
  EXPECT_THAT(refusal("zeros:0"), HasSubstr("at least 1"));
  EXPECT_THAT(refusal("zeros:2^62"), HasSubstr("at most"));
  EXPECT_THAT(refusal("zeros:lots"), HasSubstr("1e6 or 2^20"));
  EXPECT_THAT(refusal("random:8:1"), HasSubstr("random:N:LO:HI"));
  EXPECT_THAT(refusal("random:8:2:1"), HasSubstr("LO must be below HI"));
  EXPECT_THAT(refusal("random:8:0:inf"), HasSubstr("finite"));
  EXPECT_THAT(refusal("random:8:0:129", pointer_to(int8, 1)), HasSubstr("out of range"));
  EXPECT_THAT(refusal("random:8", pointer_to({}, 0)), HasSubstr("no known type"));
  EXPECT_THAT(refusal("random:8", pointer_to({}, 24)), HasSubstr("library"));
}

TEST(Contents, AFileIsConvertedAndMustFillWholeElements) {
  const test::TempDir dir;
  const std::vector<double> values{1, 2, 3, 4, 5, 6};
  const std::string word = "file:" + dir.write("a:b.npy", test::npy_vector("<f8", values));
  EXPECT_EQ(test::bytes_of(bytes(word, pointer_to(float32, 12))),
            test::bytes_of<float>({1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(test::bytes_of(bytes(word, pointer_to({}, 0))), test::bytes_of(values));
  EXPECT_THAT(refusal(word, pointer_to(float32, 16)),
              HasSubstr("a:b.npy: it has 6 numbers, and each element takes 4"));
  EXPECT_THAT(refusal(word + "x"), HasSubstr("a:b.npyx: No such file"));
  EXPECT_THAT(refusal("file:" + dir.path().string()), HasSubstr("is a directory"));
  EXPECT_THAT(refusal("file:" + dir.write("e.npy", test::npy_vector<float>("<f4", {}))),
              HasSubstr("empty"));
}

}  // namespace
}  // namespace hone::cli

#include "tools/cli/arguments/npy.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "cli/npy_writer.hpp"
#include "cli/scalar_types.hpp"

namespace hone::cli {
namespace {

using test::bytes_of;
using test::npy_file;
using test::npy_header;
using test::npy_vector;
using ::testing::HasSubstr;

constexpr ScalarType int32{TypeKind::signed_integer, 4};

Array read(const std::string& file) {
  std::istringstream stream(file);
  return read_npy(stream);
}

std::string converted(const std::string& file, ScalarType type) {
  return bytes_of(convert(read(file), type).bytes);
}

std::string npy_refusal(const std::string& file, ScalarType type = float32) {
  try {
    converted(file, type);
  } catch (const NpyError& error) {
    return error.what();
  }
  return "accepted";
}

struct NpySample {
  std::string file;
  std::string expected;  // little-endian, in C order
  std::size_t scalar_size = 0;
};

NpySample random_sample(std::mt19937& random) {
  const std::vector<std::string> types{"i1", "i2", "i4", "i8", "u1", "u2", "u4",
                                       "u8", "f2", "f4", "f8", "c8", "c16"};
  const std::string& type = types[random() % types.size()];
  const std::size_t item = std::stoul(type.substr(1));
  const std::size_t scalar = type[0] == 'c' ? item / 2 : item;
  const std::vector<std::size_t> shape{1 + random() % 4, 1 + random() % 4, 1 + random() % 4};
  const bool big_endian = random() % 2 == 0;
  const bool fortran = random() % 2 == 0;
  const int version = 1 + static_cast<int>(random() % 3);

  std::string expected;
  std::string data(shape[0] * shape[1] * shape[2] * item, '\0');
  for (std::size_t i = 0; i < shape[0]; ++i) {
    for (std::size_t j = 0; j < shape[1]; ++j) {
      for (std::size_t k = 0; k < shape[2]; ++k) {
        const std::size_t at =
            fortran ? (i + shape[0] * (j + shape[1] * k)) * item : expected.size();
        for (std::size_t b = 0; b < item; ++b) {
          expected += static_cast<char>(random());
          data[at + (big_endian ? b ^ (scalar - 1) : b)] = expected.back();
        }
      }
    }
  }
  return {npy_file(npy_header((big_endian ? ">" : "<") + type, shape, fortran), data, version),
          expected, scalar};
}

TEST(Npy, AnyVersionTypeAndOrderGivesTheSameArray) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const NpySample sample = random_sample(random);
    const Array array = read(sample.file);
    ASSERT_EQ(array.type.size, sample.scalar_size) << "seed " << seed;
    ASSERT_EQ(bytes_of(array.bytes), sample.expected) << "seed " << seed;
  }
}

TEST(Npy, EveryTruncationIsRefused) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    const std::string file = random_sample(random).file;
    for (std::size_t size = 0; size < file.size(); ++size) {
      ASSERT_THAT(npy_refusal(file.substr(0, size)),
                  HasSubstr(size < 6 ? "not a .npy" : "cut short"))
          << "seed " << seed << ", size " << size;
    }
  }
}

TEST(Npy, AGarbledHeaderIsRefusedOrStillCoversTheData) {
  int refused = 0;
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    NpySample sample = random_sample(random);
    const std::string likely = "0123456789(),:'{}<>fiu ";
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const char c =
          random() % 2 == 0 ? likely[random() % likely.size()] : static_cast<char>(random());
      sample.file[10 + random() % 64] = c;
    }
    try {
      ASSERT_EQ(read(sample.file).bytes.size(), sample.expected.size()) << "seed " << seed;
    } catch (const NpyError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 4000);
}

TEST(Npy, TakesOtherWritersSpellings) {
  const std::string data = bytes_of<float>({1, 2});
  EXPECT_EQ(
      converted(npy_file(R"({"shape":(2L,),"fortran_order":False,"descr":"=f4"})", data), float32),
      data);
  EXPECT_EQ(read(npy_file(npy_header("<f8", {}), data)).count(), 1U);
}

TEST(Npy, ARefusalNamesItsCause) {
  const std::string data(8, '\0');
  EXPECT_THAT(npy_refusal("PK\3\4 and so on"), HasSubstr(".npz"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<f4", {2}), data, 4)), HasSubstr("version is 4.0"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("|O", {1}), data)), HasSubstr("type is '|O'"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<U2", {1}), data)), HasSubstr("type is '<U2'"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<f16", {1}), data)), HasSubstr("type is '<f16'"));
  EXPECT_THAT(npy_refusal(npy_file("{'descr': [('x', '<f4')]}", data)), HasSubstr("structured"));
  EXPECT_THAT(npy_refusal(npy_file("{'descr' '<f4'}", data)), HasSubstr("at character 10"));
  EXPECT_THAT(npy_refusal(npy_file("{'shape': (-2,)}", data)), HasSubstr("sizes for 'shape'"));
  EXPECT_THAT(npy_refusal(npy_file("{'fortran_order': 'no'}", data)), HasSubstr("True or False"));
  EXPECT_THAT(npy_refusal(npy_file("{'descr': '<f4'}", data)), HasSubstr("'shape'"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<f4", {1}), data)),
              HasSubstr("more than the 4 bytes"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<f4", {1UL << 50}), data)), HasSubstr("it has 8"));
  EXPECT_THAT(npy_refusal(npy_file(npy_header("<f4", {1UL << 32, 1UL << 32}), data)),
              HasSubstr("too large"));
}

TEST(Npy, ConvertsWhereNoValueChanges) {
  EXPECT_EQ(converted(npy_vector<std::int64_t>("<i8", {-3, INT32_MAX}), int32),
            bytes_of<int>({-3, INT32_MAX}));
  EXPECT_EQ(converted(npy_vector<double>("<f8", {-2.0, 7.0}), int32), bytes_of<int>({-2, 7}));
  EXPECT_EQ(converted(npy_vector<char>("|b1", {0, 1}), float32), bytes_of<float>({0, 1}));
  EXPECT_EQ(converted(npy_vector<float>("<f4", {1.5F, -INFINITY}), half),
            bytes_of<std::uint16_t>({0x3e00, 0xfc00}));
}

TEST(Npy, OnlyFloat64ToFloat32Rounds) {
  EXPECT_EQ(converted(npy_vector<double>("<f8", {0.1}), float32), bytes_of<float>({0.1F}));
  EXPECT_THAT(npy_refusal(npy_vector<double>("<f8", {1, 1e300})), HasSubstr("1e+300 at index 1"));
  EXPECT_THAT(npy_refusal(npy_vector<float>("<f4", {0.1F}), half),
              HasSubstr("does not fit float16"));
  EXPECT_THAT(npy_refusal(npy_vector<int>("<i4", {(1 << 24) + 1})), HasSubstr("16777217"));
  EXPECT_THAT(npy_refusal(npy_vector<float>("<f4", {2.5F}), int32), HasSubstr("2.5 at index 0"));
  EXPECT_THAT(npy_refusal(npy_vector<float>("<f4", {NAN}), int32), HasSubstr("nan"));
  EXPECT_THAT(npy_refusal(npy_vector<int>("<i4", {-1}), uint64), HasSubstr("does not fit uint64"));
  EXPECT_THAT(npy_refusal(npy_vector<std::uint64_t>("<u8", {UINT64_MAX}), float64),
              HasSubstr("18446744073709551615"));
}

}  // namespace
}  // namespace hone::cli

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/npy_writer.hpp"
#include "fuzz/seeds.hpp"
#include "tools/cli/arguments/npy.hpp"

namespace hone::fuzz {
namespace {

using cli::Array;
using cli::NpyError;

void check_conversion(const Array& array, cli::ScalarType type) {
  const auto converted = unless_refused<NpyError>([&] { return convert(array, type); });
  if (!converted) {
    return;
  }
  require(converted->count() == array.count(), "a conversion keeps the count");
  const bool rounds = array.type == cli::float64 && type == cli::float32;
  for (std::size_t i = 0; i < array.count(); ++i) {
    const cli::Number was = cli::load(array.type, &array.bytes[i * array.type.size]);
    const cli::Number is = cli::load(type, &converted->bytes[i * type.size]);
    require(std::isnan(was) ? std::isnan(is) : is == (rounds ? cli::nearest(type, was) : was),
            "a conversion keeps each value");
  }
}

bool check_npy(std::string_view input) {
  std::istringstream file{std::string(input)};
  const auto array = unless_refused<NpyError>([&] { return cli::read_npy(file); });
  if (!array) {
    return false;
  }
  require(cli::is_number(array->type) && array->bytes.size() % array->type.size == 0 &&
              array->bytes.size() < input.size(),
          "an array is whole numbers, and no larger than its file");
  std::string data(input.substr(input.size() - array->bytes.size()));
  std::string read = test::bytes_of(array->bytes);
  std::ranges::sort(data);
  std::ranges::sort(read);
  require(read == data, "an array is the end of its file, in some order");
  using enum TypeKind;
  for (const cli::ScalarType type :
       {cli::float32, cli::float64, cli::uint64, cli::ScalarType{signed_integer, 2},
        cli::ScalarType{half, 2}, cli::ScalarType{bfloat16, 2}, cli::ScalarType{boolean, 1}}) {
    check_conversion(*array, type);
  }
  return true;
}

Texts npy_seeds() {
  using namespace test;
  return {npy_vector("<f4", std::vector<float>(128, 1)),
          npy_vector<double>("<f8", {1, -0.1, 1e300}),
          npy_vector<std::int64_t>("<i8", {0, 1}),
          npy_file(npy_header(">f2", {2, 3}, true), "abcdefghijkl", 2),
          npy_file(npy_header("<c8", {}), "abcdefgh", 3),
          npy_file(npy_header("|b1", {4, 0}), "")};
}

}  // namespace

Target npy_target() {
  return {"npy", check_npy, npy_seeds,
          words_in("'descr' 'shape' True False <u1 >i4 =c16 |b1 ( ) , 0, 1, L 4294967296, "
                   "18446744073709551615,")};
}

}  // namespace hone::fuzz

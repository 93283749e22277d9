#include "ptx/division.hpp"

#include <gmock/gmock.h>

#include <spdlog/fmt/fmt.h>

#include <cstring>
#include <limits>

#include "emulator/emulator.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "search/random.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

ptx::Module without_divisions(const std::string& body) {
  ptx::Module module = ptx::parse(".entry k() {" + body + "}");
  ptx::divide_by_constants(*module.find("k"));
  return module;
}

template <class Integer>
class DivisionByConstant : public testing::Test {
 protected:
  using Limits = std::numeric_limits<Integer>;

  Integer drawn() { return static_cast<Integer>(random_.below(SIZE_MAX) >> random_.below(64)); }

  /// A quotient can go wrong first just beside a multiple, and at the ends of the range.
  std::vector<Integer> dividends_for(Integer divisor) {
    std::vector<Integer> all;
    for (const Integer near :
         {Integer{0}, divisor, Limits::max(), Limits::min(), drawn(), drawn()}) {
      const auto multiple =
          static_cast<std::uint64_t>(near) - static_cast<std::uint64_t>(near % divisor);
      for (const std::uint64_t start : {multiple, 0 - multiple, static_cast<std::uint64_t>(near)}) {
        for (const std::uint64_t value : {start - 1, start, start + 1}) {
          all.push_back(static_cast<Integer>(value));
        }
      }
    }
    return all;
  }

  void expect_exact(Integer divisor) {
    const ptx::Module module = without_divisions(fmt::format(
        ".reg .b64 %at; .reg .b32 %i; .reg .b{1} %n, %d, %q; mov.u32 %i, %tid.x;"
        "mad.wide.u32 %at, %i, {2}, {3}; ld.global.b{1} %n, [%at]; mov.b{1} %d, {4};"
        "div.{0}{1} %q, %n, %d; rem.{0}{1} %n, %n, %d; st.global.v2.b{1} [%at], {{%q, %n}};",
        Limits::is_signed ? 's' : 'u', 8 * sizeof(Integer), 2 * sizeof(Integer),
        emulator::global_base, divisor));
    std::vector<Integer> before;
    std::vector<Integer> expected;
    for (const Integer dividend : dividends_for(divisor)) {
      before.insert(before.end(), {dividend, 0});
      expected.insert(expected.end(), {dividend / divisor, dividend % divisor});
    }
    Bytes memory = copy_bytes(before.data(), before.size() * sizeof(Integer));
    for (const auto& [opcode, runs] :
         emulator::launch(module, "k", {1, before.size() / 2}, {}, memory)) {
      EXPECT_FALSE(opcode.starts_with("div") || opcode.starts_with("rem")) << divisor;
    }
    std::memcpy(before.data(), memory.data(), memory.size());
    EXPECT_EQ(before, expected) << divisor;
  }

 private:
  search::Random random_{1};
};

using DividedTypes = testing::Types<std::uint32_t, std::int32_t, std::uint64_t, std::int64_t>;
TYPED_TEST_SUITE(DivisionByConstant, DividedTypes);

TYPED_TEST(DivisionByConstant, IsExact) {
  constexpr int bits = std::min(TestFixture::Limits::digits, 63);
  for (TypeParam divisor = 1; divisor < 130; ++divisor) {
    this->expect_exact(divisor);
  }
  for (int power = 8; power < bits; ++power) {
    const auto middle = static_cast<TypeParam>(TypeParam{1} << power);
    for (const TypeParam divisor : {middle - 1, middle + 0, middle + 1, middle + (middle - 1),
                                    middle + (this->drawn() & (middle - 1))}) {
      this->expect_exact(divisor);
    }
  }
}

TEST(Division, FollowsConstantsButNotWhatMayChange) {
  const auto stays = [](const std::string& before) {
    return contains(ptx::print(without_divisions(before + "div.s32 q, n, d;")), "div.s32");
  };
  EXPECT_FALSE(stays("mov.b32 a, 0x40; add.s32 b, a, -2; mul.lo.s32 d, a, b;"));
  EXPECT_FALSE(stays("mov.b64 a, 0x100000003; cvt.u32.u64 d, a;"));
  EXPECT_TRUE(stays("mov.b32 d, 3; add.s32 d, d, 1;"));
  EXPECT_TRUE(stays("mov.b32 d, 3; ld.global.v2.u32 {d, e}, [p];"));
  EXPECT_TRUE(stays("@p mov.b32 d, 3;"));
  EXPECT_TRUE(stays("mov.b32 a, 3; add.sat.s32 d, a, a;"));
  EXPECT_TRUE(stays("mov.b32 d, 0;"));
  EXPECT_TRUE(stays("mov.b32 d, 0xFFFFFFFD;"));
}

}  // namespace
}  // namespace hone::test

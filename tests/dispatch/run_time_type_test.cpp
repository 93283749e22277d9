#include <array>
#include <cstdint>

#include "dispatch/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

class RunTimeTypes : public BindingTest {
 protected:
  static constexpr ElementType floats{TypeKind::floating, 4};

  template <class T>
  static Argument raw(const T& value) {
    return Argument::bytes(&value, sizeof value);
  }

  static Argument array_of(TypeKind kind, std::size_t size) {
    return Argument::array(pointer_to<void>(), {kind, size}, 0);
  }
};

TEST_F(RunTimeTypes, AListIsTunedAndLaunchedLikeTypedArguments) {
  settings.mode = Mode::tune;
  const Kernel scale = kernel("scale");
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const std::array arguments{Argument::array(out.data(), floats, n),
                             Argument::array(in.data(), floats, n), raw(2.0F), Argument(n)};
  const ArgumentList list(arguments.data(), arguments.size());
  EXPECT_EQ(scale.tune(threads(n), list).outcome, Outcome::tuned);
  scale.launch(threads(n), list);
  EXPECT_EQ(out.read(), ramp(n, 2, 2));
  scale.launch(threads(n), out, in, 3, n);
  EXPECT_EQ(out.read(), ramp(n, 3, 3));
  EXPECT_EQ(choices().size(), 1U);
}

TEST_F(RunTimeTypes, RawBytesReachEachKindOfNumberOnEveryLaunch) {
  const Kernel echo = kernel("echo_numbers");
  const Buffer<double> out(6);
  for (int i = 0; i < 4; ++i) {
    const float real = 0.5F * static_cast<float>(i);
    echo.launch(grid(1, 1), raw(out.data()), raw(i % 2 == 1), raw(static_cast<signed char>(-i)),
                raw(-7 * i), raw(1ULL << (40 + i)), raw(real), raw(0.1 * i));
    EXPECT_THAT(out.read(), ElementsAre(i % 2, -i, -7 * i, 0x1p40 * (1 << i), real, 0.1 * i));
  }
}

TEST_F(RunTimeTypes, RawBytesReachShortAndLongStructsOnEveryLaunch) {
  struct Short {
    float gain;
    int offset;
  };
  struct Long {
    float* out;
    const float* in;
    float factor;
  };
  const Kernel affine = kernel("affine");
  const Kernel scale = kernel("struct_scale");
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  for (const float factor : {2.0F, 3.0F, 4.0F}) {
    affine.launch(threads(n), out, in, n, raw(Short{factor, 5}));
    EXPECT_EQ(out.read(), ramp(n, factor + 5, factor));
    scale.launch(threads(n), raw(Long{out.data(), in.data(), factor}), n);
    EXPECT_EQ(out.read(), ramp(n, factor, factor));
  }
}

TEST_F(RunTimeTypes, GuardsSeeRawBytes) {
  settings.mode = Mode::tune;
  settings.flags = "-rest=baseline -fold=all";
  const Kernel scale = kernel("scale");
  const Buffer<float> in(ramp(n));
  Buffer<float> out(n);
  for (int i = 0; i < 3; ++i) {
    scale.launch(threads(n), raw(out.data()), raw(in.data()), raw(2.0F), raw(n));
  }
  EXPECT_THAT(only_choice().guard, HasSubstr("n=1000"));
  out.write(ramp(n, 0, 0));
  scale.launch(threads(n), raw(out.data()), raw(in.data()), raw(2.0F), raw(n - 1));
  EXPECT_EQ(out.read()[0], 2);
  EXPECT_EQ(out.read()[n - 1], 0);
}

TEST_F(RunTimeTypes, ValueWiderThanAGuardIsNotFolded) {
  settings.mode = Mode::tune;
  settings.flags = "-rest=baseline -fold=all";
  const Kernel take = from_source(R"(
      enum Wide : __int128 {};
      __global__ void take(int* out, Wide wide, int n) { *out = n + int(wide >> 64); })")
                          .kernel("take");
  const Buffer<int> out(1);
  EXPECT_EQ(take.tune(grid(1, 1), out, raw(std::array<std::uint64_t, 2>{5, 0}), 3).guard, "n=3");
}

TEST_F(RunTimeTypes, AnArrayBringsItsExtent) {
  settings.mode = Mode::tune;
  settings.flags = "-rest=baseline -restrict=all";
  const Buffer<float> pool(ramp(n));
  const Report report =
      kernel("scale").tune(threads(500), Argument::array(pool.data(), floats, 500),
                           Argument::array(pool.data() + 500, {}, 2000), 2, 500);
  EXPECT_THAT(report.guard, HasSubstr("pointers apart"));
}

TEST_F(RunTimeTypes, WrongOnesAreNamedWithWhatTheKernelTakes) {
  const Kernel scale = kernel("scale");
  const Argument good = array_of(TypeKind::floating, 4);
  EXPECT_EQ(objection(scale, good, array_of(TypeKind::floating, 8), 2, 1),
            "scale(float*, const float*, float, int): argument 2 is an array of float64, but the "
            "kernel takes const float*");
  EXPECT_THAT(objection(scale, array_of(TypeKind::signed_integer, 4), good, 2, 1),
              EndsWith("argument 1 is an array of int32, but the kernel takes float*"));
  EXPECT_THAT(objection(scale, good, good, good, 1),
              EndsWith("argument 3 is an array of float32, but the kernel takes float"));
  EXPECT_THAT(objection(scale, good, good, raw(2.0), 1),
              EndsWith("argument 3 is 8 raw bytes, but the kernel takes float (4 bytes)"));
  EXPECT_THAT(objection(scale, raw(1), good, 2, 1),
              EndsWith("argument 1 is 4 raw bytes, but the kernel takes float* (8 bytes)"));
  EXPECT_THAT(objection(scale, good, good, 2, Argument()), HasSubstr("4 is 0 raw bytes"));
  EXPECT_THAT(objection(scale, good, good, 2, Argument::bytes(nullptr, 4)),
              HasSubstr("4 is 0 raw bytes"));
  EXPECT_THAT(objection(scale, ArgumentList(&good, 1)), HasSubstr("the launch has 1 argument,"));
}

TEST_F(RunTimeTypes, AReadOnlyArrayFitsOnlyAPointerToConst) {
  const Kernel scale = kernel("scale");
  const Argument fixed = Argument::array(pointer_to<const void>(), floats, 0);
  EXPECT_EQ(objection(scale, nullptr, fixed, 2, 1), "");
  EXPECT_THAT(objection(scale, fixed, fixed, 2, 1),
              EndsWith("argument 1 is a read-only array of float32, but the kernel takes float*"));
}

TEST_F(RunTimeTypes, StructElementsAreCheckedBySize) {
  const Kernel take = copying("Pair", "struct Pair { float a; int b; };");
  EXPECT_EQ(objection(take, array_of(TypeKind::record, 8)), "");
  EXPECT_THAT(objection(take, array_of(TypeKind::record, 12)),
              EndsWith("an array of struct (12 bytes), but the kernel takes Pair* (8 bytes)"));
}

TEST_F(RunTimeTypes, OneShortFloatIsNotTakenForTheOther) {
  const Kernel halves = copying("__half", "#include <cuda_fp16.h>");
  const Kernel brains = copying("__nv_bfloat16", "#include <cuda_bf16.h>");
  EXPECT_EQ(objection(halves, array_of(TypeKind::half, 2)), "");
  EXPECT_EQ(objection(brains, array_of(TypeKind::bfloat16, 2)), "");
  EXPECT_THAT(objection(halves, array_of(TypeKind::bfloat16, 2)),
              HasSubstr("an array of bfloat16, but the kernel takes __half*; convert the"));
  EXPECT_THAT(objection(brains, array_of(TypeKind::half, 2)), HasSubstr("an array of float16, "));
}

TEST_F(RunTimeTypes, AnArrayThatCannotExistIsRefused) {
  EXPECT_THAT(error_of<ArgumentError>([] { array_of(TypeKind::floating, 3); }),
              HasSubstr("given 3 bytes each, but no type of their kind"));
  EXPECT_THAT(error_of<ArgumentError>(
                  [] { (void)Argument::array(pointer_to<void>(), floats, SIZE_MAX / 2); }),
              EndsWith("elements of float32"));
}

}  // namespace
}  // namespace hone::test

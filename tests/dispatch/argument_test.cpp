#include <cmath>
#include <cstdint>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

class Arguments : public LaunchTest {
 protected:
  Arguments() { settings.mode = Mode::baseline; }

  template <class... Args>
  static std::string refusal(const Kernel& kernel, const Args&... args) {
    return error_of<ArgumentError>([&] { kernel.launch(threads(1), args...); });
  }

  /// What reaches a kernel whose parameter is of a 16-bit `type`.
  std::vector<std::uint16_t> bits_of(const std::string& header, const std::string& type,
                                     const std::vector<Argument>& values) {
    const Kernel echo =
        program("echo_bits16", {.flags = "-include " + header, .defines = {"VALUE=" + type}})
            .kernel("echo_bits16");
    const Buffer<std::uint16_t> out(1);
    std::vector<std::uint16_t> bits;
    for (const Argument& value : values) {
      echo.launch(grid(1, 1), std::vector<Argument>{out, value});
      bits.push_back(out.read()[0]);
    }
    return bits;
  }
};

TEST_F(Arguments, WrongOnesAreNamedWithWhatTheKernelTakes) {
  const Kernel scale = kernel("scale");
  const Buffer<float> data(ramp(1));
  const float* const fixed = data.data();
  EXPECT_EQ(refusal(scale, data, data, 2),
            "scale(float*, const float*, float, int): the launch has 3 arguments, but the kernel "
            "takes 4");
  EXPECT_THAT(refusal(scale, data, data, 2, data),
              EndsWith("argument 4 is float*, but the kernel takes int"));
  EXPECT_THAT(refusal(scale, fixed, data, 2, 1),
              EndsWith("argument 1 is const float*, but the kernel takes float*"));
  EXPECT_THAT(refusal(scale, data, Buffer<double>(1), 2, 1),
              EndsWith("argument 2 is double*, but the kernel takes const float*"));
  EXPECT_THAT(refusal(scale, Buffer<int>(1), data, 2, 1),
              EndsWith("argument 1 is int*, but the kernel takes float*"));
  EXPECT_THAT(refusal(scale, 4096, data, 2, 1),
              EndsWith("argument 1 is int, but the kernel takes float*"));
  EXPECT_THAT(refusal(scale, data, data, 2, 1e10), HasSubstr("argument 4 is 1e"));
  EXPECT_THAT(refusal(scale, data, data, 2, NAN), HasSubstr("argument 4 is nan"));
  EXPECT_EQ(data.read(), ramp(1));
  EXPECT_TRUE(log.empty());
}

TEST_F(Arguments, ReferenceIsNamedAsOneAndTakesOnlyAnAddress) {
  const Kernel add =
      from_source("__global__ void k(int& sum, const float& term) { sum += term; }").kernel("k");
  const Buffer<int> sum(1);
  const Buffer<float> term(1);
  add.launch(threads(0), sum, term);
  EXPECT_EQ(refusal(add, sum, 2.0F),
            "k(int&, const float&): argument 2 is float, but the kernel takes const float&; pass "
            "the address of such a value in the GPU's memory");
}

TEST_F(Arguments, PointerMayBeUntypedACUdeviceptrOrNull) {
  const Kernel increment = kernel("increment");
  const Buffer<float> data(ramp(n));
  const auto address = reinterpret_cast<unsigned long long>(data.data());
  increment.launch(threads(n), static_cast<void*>(data.data()), n);
  increment.launch(threads(n), address, n);
  increment.launch(threads(n), span(address, n * sizeof(float)), n);
  increment.launch(threads(n), nullptr, 0);
  EXPECT_EQ(data.read(), ramp(n, 4));
}

TEST_F(Arguments, NumbersConvertAsInACall) {
  enum class Small : std::int8_t { minus_three = -3 };
  const Kernel echo = kernel("echo_numbers");
  const Buffer<double> out(6);
  echo.launch(grid(1, 1), out, 0.5, Small::minus_three, -7.9, -1, 0.1, 0.1F);
  EXPECT_THAT(out.read(), ElementsAre(1, -3, -7, 0x1p64, 0.1F, 0.1F));
  echo.launch(grid(1, 1), out, 256, 257, std::size_t{9}, 1e15, -2, UINT64_MAX);
  EXPECT_THAT(out.read(), ElementsAre(1, 1, 9, 1e15, -2, 0x1p64));
}

TEST_F(Arguments, NumbersRoundToTheNearestHalf) {
  struct HostHalf {
    std::uint16_t bits;
  };
  const HostHalf given{0x1234};
  EXPECT_THAT(bits_of("cuda_fp16.h", "__half",
                      {1, -2.5F, 0.0, 0x1p-24, 65504, 65520, 1 + 0x1p-11, 1 + 0x3p-11, given}),
              ElementsAre(0x3c00, 0xc100, 0, 1, 0x7bff, 0x7c00, 0x3c00, 0x3c02, 0x1234));
}

TEST_F(Arguments, NumbersRoundToTheNearestBfloat16) {
  EXPECT_THAT(bits_of("cuda_bf16.h", "__nv_bfloat16", {1, -2.5F, 1e300, 0x1p-133}),
              ElementsAre(0x3f80, 0xc020, 0x7f80, 1));
}

TEST_F(Arguments, StructOfAnotherSizeIsRefused) {
  struct Shorter {
    float* out;
    const float* in;
  };
  const Kernel scale = kernel("struct_scale");
  EXPECT_THAT(refusal(scale, Shorter{}, 1),
              EndsWith("Shorter (16 bytes), but the kernel takes Arrays (24 bytes)"));
  EXPECT_THAT(refusal(scale, nullptr, 1), EndsWith("but the kernel takes Arrays"));
}

TEST_F(Arguments, IntegerOf128BitsArrivesWhole) {
  settings.nvcc = "none";
  const Buffer<unsigned long long> out(2);
  const Kernel split = kernel("split_wide");
  for (const __int128_t value : {(__int128_t{7} << 64U) + 5, __int128_t{-2}}) {
    split.launch(grid(1, 1), out, value);
    EXPECT_THAT(out.read(), ElementsAre(static_cast<unsigned long long>(value),
                                        static_cast<unsigned long long>(value >> 64U)));
  }
  EXPECT_THAT(refusal(kernel("scale"), nullptr, nullptr, __int128_t{1} << 70U, 1),
              HasSubstr("but the kernel takes float"));
}

TEST_F(Arguments, NumberIsNotPassedShortToA128BitInteger) {
  const Kernel wide =
      from_source("__global__ void wide(__int128 value) {}", {.flags = "--device-int128"})
          .kernel("wide");
  EXPECT_THAT(refusal(wide, 1), HasSubstr("argument 1 is int, but the kernel takes __int128"));
}

}  // namespace
}  // namespace hone::test

#include <gmock/gmock.h>

#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr PointerPlace out_place{0, 0};
constexpr PointerPlace a_place{0, 8};
constexpr PointerPlace b_place{0, 16};

Build ptx_over_struct(const std::string& body) {
  return hone::compile(nvrtc(),
                       text_source(cat(R"(
      struct Arrays { float* out; float* a; float* b; size_t stride; int n; };
      extern "C" __global__ void k(Arrays s) { const size_t i = threadIdx.x;)",
                                       body, '}')),
                       {.kernel = "k"}, ptx_target(nvrtc().toolchain, "sm_90"));
}

/// The opcodes of its global loads. The result must assemble.
std::vector<std::string> loads_after(const std::string& body, const PassStep& step) {
  ptx::Module module = ptx::parse(as_text(ptx_over_struct(body).image));
  ptx::run_passes(module, "k", {step});
  (void)assemble(nvrtc(), module, "k", {}, "sm_90");
  std::vector<std::string> loads;
  for (const ptx::Instruction* instruction : ptx::each<ptx::Instruction>(module.find("k")->body)) {
    if (instruction->opcode.starts_with("ld.global")) {
      loads.push_back(instruction->opcode);
    }
  }
  return loads;
}

TEST(PointersInStructs, AreToldFromIndicesAndKnownToBeWritten) {
  EXPECT_THAT(ptx_over_struct("s.out[i * s.stride] = s.a[i * s.stride + s.n];").traits.pointers,
              ElementsAre(PointerUse{out_place, true}, PointerUse{a_place, false}));
  EXPECT_THAT(ptx_over_struct("(s.n > 0 ? s.out : s.b)[i] = s.a[i];").traits.pointers,
              ElementsAre(PointerUse{out_place, true}, PointerUse{a_place, false},
                          PointerUse{b_place, true}));
}

bool is_backward(const std::string& body) {
  return ptx_over_struct(body).traits.pointers.at(1).is_backward;
}

TEST(PointersInStructs, AreBackwardIfTheirOffsetsMayBeNegative) {
  for (const char* body :
       {"s.out[i] = s.a[-1];",
        "s.out[i] = s.a[-1 - (int)i];",
        "s.out[i] = *(s.a - i - 1);",
        "s.out[i] = s.a[(int)i - s.n];",
        "s.out[i] = *(s.a - s.n + i);",
        "for (int k = 1; k <= s.n; ++k) s.out[i] += s.a[-k];",
        "s.out[i] = s.a[(int)i - s.n / 2];",
        "s.out[i] = s.a[-2 - ((int)i & 31)];",
        "s.out[i] = s.a[-4 * (1 + (int)i / 8)];",
        "while (s.out < s.a) *s.out++ += *--s.a;",
        "s.out[i] = s.a[((int*)s.b)[i]];",
        "s.out[i] = s.a[((short*)s.b)[i]];",
        "s.out[i] = s.a[(int)s.b[i]];",
        "s.out[i] = s.a[i < 7 ? -1 : -2];",
        "int k = i; s.out[i] = s.a[k - k * k];",
        "int k = i; s.out[i] = s.a[k - k / 2 * 7];",
        "int k = i; s.out[i] = s.a[k - (k * 5 >> 1)];",
        "s.out[i] = s.a[min((int)i, s.n - 9)];",
        "s.out[i] = s.a[min((int)i, s.n - 1)];",
        "s.out[i] = s.a[((int)i + s.n - 1) % s.n];",
        "s.out[i] = s.a[((int)i - 99) % s.n];",
        "s.out[i] = s.a[s.n - s.n * (int)i];",
        "s.out[i] = s.a[(int)(((size_t*)s.b)[i] >> 32)];",
        "int r = (int)i / s.n, c = (int)i - r * s.n; s.out[i] = s.a[c - (r + 1) * s.n];",
        "int k = i; s.out[i] = s.a[k - (k / s.n + (int)s.stride) * s.n];",
        "int k = i; s.out[i] = s.a[k - ((k + 32) & ~31)];",
        "s.b[i] = 0; s.out[i] = s.a[__ldg((signed char*)s.b + s.n)];"}) {
    EXPECT_TRUE(is_backward(body)) << body;
  }
  for (const char* body :
       {"s.out[i] = s.a[i];", "s.out[i] = s.a[(int)i % 7];", "s.out[i] = s.a[s.n % 7];",
        "s.out[i] = s.a[s.n % 1000];", "s.out[i] = s.a[s.n % 32];", "s.out[i] = s.a[s.stride % 7];",
        "s.out[i / s.n] = s.a[i % s.n];", "s.out[i] = s.a[(int)i / 7];",
        "s.out[i] = s.a[max((int)i - 1, 0)];", "s.out[i] = s.a[((int)i - 1) & 31];",
        "s.out[i] = s.a[((unsigned*)s.b)[i]];", "s.out[i] = s.a[((unsigned char*)s.b)[i]];",
        "s.out[i] = s.a[(int)i + s.n];", "for (int k = i; k < s.n; k += 32) s.out[k] = s.a[k];"}) {
    EXPECT_FALSE(is_backward(body)) << body;
  }
}

TEST(PointersInStructs, AreNotBackwardIfEachThreadThatGoesBackAlsoGoesForward) {
  for (const char* body :
       {"s.out[i] = s.a[i - 1] + s.a[i];", "if (i > 0) s.out[i] = s.a[i - 1]; s.b[i] = s.a[i];",
        "if (s.a[i] > 0) s.out[i] = s.a[((int*)s.b)[i]];"}) {
    EXPECT_FALSE(is_backward(body)) << body;
  }
  for (const char* body : {"if (s.n > 0) s.out[i] = s.a[i] * 3; else s.b[7] = s.a[-1 - (int)i];",
                           "s.out[i] = s.a[-1]; if (s.n > 0) s.b[i] = s.a[i];",
                           "s.out[i] = s.a[-1] + (s.n > 0 ? s.a : s.b)[i];"}) {
    EXPECT_TRUE(is_backward(body)) << body;
  }
}

TEST(Offsets, OfAPointerThatOnlyIntrinsicsUseAreSeenToo) {
  const Build build = hone::compile(nvrtc(), text_source(R"(
      extern "C" __global__ void k(float* out, const float* in, float* end) {
        const int i = threadIdx.x;
        __stcs(end - 1 - i, __ldg(in - 1 - i));
        out[i] = 0;
      })"),
                                    {.kernel = "k"}, "sm_90");
  EXPECT_EQ(build.traits.accesses.backward, 0b110U);
}

TEST(Offsets, HaveTheirSignsInTheArgumentsThatAddressesComeFrom) {
  constexpr PointerPlace sign_of_stride{0, 31};
  constexpr PointerPlace sign_of_n{0, 35};
  const auto signs =
      ptx_over_struct("if (i < s.stride) s.out[i] = s.a[i + s.n];").traits.accesses.signs;
  EXPECT_THAT(signs, testing::Contains(sign_of_n));
  EXPECT_THAT(signs, testing::Not(testing::Contains(sign_of_stride)));
}

TEST(PointersInStructs, AreUnknownIfMemoryIsReachedInAnotherWay) {
  const char* const from_words = R"(
      const uint4 words = ((uint4*)s.b)[i];
      float* found;
      asm("mov.b64 %0, {%1, %2};" : "=l"(found) : "r"(words.x), "r"(words.y));
      (words.z != 0 ? found : s.out)[i] = s.a[i];)";
  for (const char* body :
       {"((float**)s.b)[0][i] = s.a[i];", "((float*)4096)[i] = s.a[i];",
        "(&s.out)[s.n][i] = s.a[i];", "s.b[i] = *(float*)(size_t)s.n;", from_words}) {
    EXPECT_THAT(ptx_over_struct(body).traits.pointers, IsEmpty()) << body;
  }
}

TEST(ReadOnly, MarksOnlyLoadsThatNoOtherPointerMayLeadTo) {
  const PassStep step = qualifying("read-only", {out_place, a_place});
  EXPECT_THAT(loads_after("s.out[i] = s.a[i]; s.out[i + 99] += 1;", step),
              ElementsAre("ld.global.nc.f32", "ld.global.f32"));
  EXPECT_THAT(loads_after("s.out[i] = (s.n > 0 ? s.a : s.b)[i];", step),
              ElementsAre("ld.global.f32"));
}

TEST(AlignPointers, ChangesTheCodeWhereAccessesCanWiden) {
  const std::string text(as_text(ptx_over_struct("s.out[i] = s.a[2 * i] + s.a[2 * i + 1];").image));
  const auto aligning = [&](const PointerPlace& place) {
    ptx::Module module = ptx::parse(text);
    ptx::run_passes(module, "k", {qualifying("align-pointers", {place})});
    return std::pair(contains(ptx::print(module), "-16"),
                     assemble(nvrtc(), module, "k", {}, "sm_90").code);
  };
  const auto [masks_unused, plain] = aligning(b_place);
  const auto [masks_used, wide] = aligning(a_place);
  EXPECT_FALSE(masks_unused);
  EXPECT_TRUE(masks_used);
  EXPECT_NE(plain, wide);
}

}  // namespace
}  // namespace hone::test

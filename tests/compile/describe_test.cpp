#include <gmock/gmock.h>

#include <array>

#include "fixture.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Such as "f4x3 ?1x4 p8": each run's kind, size and count.
std::string layout(const Signature& signature, TypeId type) {
  constexpr std::array kinds{"?", "b", "i", "u", "f", "h", "bf", "p", "record"};
  std::vector<std::string> texts;
  for (const Run& run : signature.runs(type)) {
    texts.push_back(cat(kinds.at(static_cast<std::size_t>(run.kind)), run.size,
                        run.count != 1 ? cat('x', run.count) : ""));
  }
  return join(texts, " ");
}

std::vector<std::string> layouts(const std::string& text, const std::string& kernel = "k") {
  const Signature signature = signature_of(text, kernel);
  std::vector<std::string> found;
  found.reserve(signature.parameters.size());
  for (const Named& parameter : signature.parameters) {
    found.push_back(layout(signature, parameter.type));
  }
  return found;
}

TEST(Describe, NumbersKeepTheirKindAndSize) {
  EXPECT_THAT(layouts("__global__ void k(bool, signed char, unsigned short, const int, size_t,"
                      "long long, float, double) {}"),
              ElementsAre("b1", "i1", "u2", "i4", "u8", "i8", "f4", "f8"));
}

TEST(Describe, UnnamedAndUnusedParametersKeepTheirPlaces) {
  const auto list = signature_of("__global__ void k(int, float* out, double idle) { *out = 1; }")
                        .public_parameters();
  ASSERT_EQ(list.size(), 3U);
  EXPECT_EQ(list[0].name, "");
  EXPECT_EQ(list[1].name, "out");
  EXPECT_EQ(list[2].name, "idle");
}

TEST(Describe, PointersAreSpelledAsInCpp) {
  EXPECT_EQ(signature_of("typedef float real; struct Opaque; typedef struct { int n; } Plain;"
                         "__global__ void k(const real* __restrict__, void*, const void*,"
                         "float* const*, volatile int*, const float (*)[3], Opaque*, Plain*) {}")
                .text("k"),
            "k(const float*, void*, const void*, float* const*, volatile int*, const float(*)[3], "
            "Opaque*, Plain*)");
}

TEST(Describe, EnumsAreIntegersOfTheirSize) {
  EXPECT_THAT(layouts("enum A { a }; enum class B : signed char { b }; enum class C : long { c };"
                      "__global__ void k(A, B, C) {}"),
              ElementsAre("i4", "i1", "i8"));
}

TEST(Describe, VectorsAreRunsOfTheirScalars) {
  EXPECT_THAT(layouts("__global__ void k(float4, double2, uchar3, dim3) {}"),
              ElementsAre("f4x4", "f8x2", "u1x3", "u4x3"));
  const Parameter pointer = signature_of("__global__ void k(float4*) {}").public_parameters().at(0);
  EXPECT_EQ(pointer.element_size, 16U);
  EXPECT_EQ(pointer.scalar_kind, TypeKind::floating);
  EXPECT_EQ(pointer.scalar_size, 4U);
}

TEST(Describe, HalvesAreNotTakenForIntegers) {
  if (nvrtc().toolchain.include_dirs.empty()) {
    GTEST_SKIP() << "this NVRTC came without the toolkit's headers";
  }
  EXPECT_THAT(layouts("#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n"
                      "__global__ void k(half, half2, __nv_bfloat16, __nv_bfloat162) {}"),
              ElementsAre("h2", "h2x2", "bf2", "bf2x2"));
  const Signature only_cast = signature_of(
      "#include <cuda_bf16.h>\n"
      "__global__ void k(__nv_bfloat16* p) { *(int*)p = 0; }");
  EXPECT_EQ(only_cast.public_parameters().at(0).element_size, 2U);
}

TEST(Describe, StructsShowTheirMembersBasesAndPadding) {
  EXPECT_THAT(layouts(R"(
      struct Empty {};
      struct Inner { bool on; double x; };
      struct Outer { float f; Inner inner[2]; int* p; static const int n = 3; };
      struct Derived : Empty, Inner { __device__ void f() {} private: float m[2][3]; };
      __global__ void k(Empty, Outer, const __grid_constant__ Derived d) {})"),
              ElementsAre("?1", "f4 ?1x4 b1 ?1x7 f8 b1 ?1x7 f8 p8", "b1 ?1x7 f8 f4x6"));
}

TEST(Describe, StructMayHoldArraysOfPointersToItself) {
  const Signature signature = signature_of(
      "struct Node { float mass; Node* children[2]; Node** all; }; "
      "__global__ void k(Node* node) { node->mass = 1; }");
  const TypeId node = signature.types.at(signature.parameters.at(0).type).target;
  ASSERT_EQ(layout(signature, node), "f4 ?1x4 p8x2 p8");
  EXPECT_EQ(signature.runs(node)[2].target, node);
  EXPECT_EQ(signature.types.at(signature.types.at(node).members.at(2).type).name, "Node**");
}

TEST(Describe, StructThatIsOnlyDeclaredHasNoRuns) {
  const Signature signature = signature_of("struct Opaque; __global__ void k(Opaque*) {}");
  EXPECT_EQ(layout(signature, signature.types.at(signature.parameters.at(0).type).target), "");
}

TEST(Describe, UnionsAndBitFieldsArePlainBytesThatHideNoNeighbour) {
  EXPECT_THAT(
      layouts("union U { float f; int i; }; struct Bits { long long a : 3, b : 9; float f; };"
              "struct Holder { union { int i; float g; }; float f; };"
              "__global__ void k(U, Bits, Holder) {}"),
      ElementsAre("?1x4", "?1x4 f4", "?1x4 f4"));
}

TEST(Describe, PackedStructKeepsItsOffsets) {
  EXPECT_THAT(layouts("#pragma pack(1)\nstruct P { bool on; float f; int* p; };\n#pragma pack()\n"
                      "__global__ void k(P) {}"),
              ElementsAre("b1 f4 p8"));
}

TEST(Describe, RareTypesHaveTheirSizes) {
  std::vector<std::size_t> sizes;
  for (const Parameter& parameter :
       signature_of("struct S { int m; }; struct alignas(32) Wide { char c; };"
                    "__global__ void k(float (*)(float), Wide, int S::*, decltype(nullptr),"
                    "wchar_t, char16_t) {}")
           .public_parameters()) {
    sizes.push_back(parameter.size);
  }
  EXPECT_THAT(sizes, ElementsAre(8, 32, 8, 8, 4, 2));
}

TEST(Describe, TemplateTakesFunctorsAndPacks) {
  const std::string text = R"(
      struct Scale { float by; __device__ float operator()(float x) const { return by * x; } };
      template <class F, class... Ts> __global__ void k(float* out, F f, Ts... rest) {
        const auto twice = [&](float x) { return f(f(x)); };
        *out = twice((0.f + ... + rest));
      })";
  EXPECT_THAT(layouts(text, "k<Scale, int, double>"), ElementsAre("p8", "f4", "i4", "f8"));
  EXPECT_THAT(layouts(text, "k<Scale>"), ElementsAre("p8", "f4"));
}

TEST(Describe, KernelOfAnyLinkageIsFound) {
  const std::string text = R"(
      static __global__ void a(int) {}
      namespace { __global__ void b(float) {} }
      extern "C" __global__ void c(double) {}
      namespace ns { __global__ void c(short) {} }
      __global__ void none() {})";
  EXPECT_THAT(layouts(text, "a"), ElementsAre("i4"));
  EXPECT_THAT(layouts(text, "b"), ElementsAre("f4"));
  EXPECT_THAT(layouts(text, "c"), ElementsAre("f8"));
  EXPECT_THAT(layouts(text, "ns::c"), ElementsAre("i2"));
  EXPECT_THAT(layouts(text, "none"), ElementsAre());
}

TEST(Describe, OverloadIsPickedByTheCastThatTheErrorSuggests) {
  const std::string text = "__global__ void k(float*, int) {}\n__global__ void k(double) {}";
  const std::string error = compile_error(text_source(text));
  EXPECT_THAT(error, HasSubstr("more than one kernel 'k'"));
  EXPECT_THAT(error, HasSubstr("(void(*)(float*, int))k"));
  EXPECT_THAT(error, HasSubstr("k(double)"));
  EXPECT_THAT(layouts(text, "(void(*)(float*, int))k"), ElementsAre("p8", "i4"));
}

TEST(Describe, UnknownKernelIsAnsweredWithTheKnownOnes) {
  const Source source = text_source(R"(
      namespace ns { __global__ void wave(float*) {} }
      template <int N> __global__ void tiled() {}
      __device__ int variable;
      __device__ void helper() {})");
  for (const std::string name : {"wove", "wave", "helper", "variable", "&variable", "a b("}) {
    const std::string error = compile_error(source, name);
    EXPECT_THAT(error, HasSubstr("has no kernel '" + name + "'"));
    EXPECT_THAT(error, testing::EndsWith("ns::wave(float*)\n  tiled<...>"));
  }
  EXPECT_THAT(compile_error(source, "tiled"), HasSubstr("template's arguments"));
  EXPECT_THAT(compile_error(text_source("")), HasSubstr("It has no kernels"));
}

TEST(Describe, KnownKernelsHoldNoDeadOnesAndNoMacros) {
  const Source source = text_source(R"(#define BOUNDS(n) __launch_bounds__(n)
      #if 0
      template <class T> __global__ void dead(T*) {}
      #elif defined(OLD)
      __global__ void old(int*) {}
      #endif
      template <class T> __global__ void BOUNDS(256) t(T*) {}
      __global__ void BOUNDS(256) k(int*) {})");
  EXPECT_THAT(list_kernels(nvrtc(), source, {}, "sm_80"),
              testing::ElementsAre("k(int*)", "t<...>"));
}

TEST(Describe, SourceSeesTheDebugMacroOnlyIfTheVariantsDo) {
  const Source source = text_source(
      "#ifdef __CUDACC_DEBUG__\n__global__ void k(double) {}\n#else\n__global__ void k(float) "
      "{}\n#endif");
  EXPECT_EQ(describe(nvrtc(), source, {"k", {}}, "sm_80").text("k"), "k(float)");
  EXPECT_EQ(describe(nvrtc(), source, {"k", {"-G"}}, "sm_80").text("k"), "k(double)");
}

TEST(Describe, ErrorInsideATemplateIsNotTakenForAWrongName) {
  const Source source =
      text_source("template <int N> __global__ void k() {\n static_assert(N > 1, \"too few\"); }");
  const std::string error = compile_error(source, "k<1>");
  EXPECT_THAT(error, HasSubstr("text.cu(2)"));
  EXPECT_THAT(error, HasSubstr("too few"));
}

TEST(Describe, WrongTemplateArgumentsAreAnsweredWithTheCompilersReason) {
  const Source source = text_source("template <class T, int N> __global__ void k() {}");
  EXPECT_THAT(compile_error(source, "k<float, TILE>"), HasSubstr("\"TILE\" is undefined"));
}

TEST(Describe, GlobalsHaveTypesUnderTheirSourceNames) {
  const Signature signature = signature_of(R"(
      __constant__ float taps[5];
      namespace ns { __device__ double* table; }
      static __device__ int count;
      __global__ void k() { count += taps[0] + *ns::table; })");
  std::vector<std::string> found;
  found.reserve(signature.globals.size());
  for (const Named& global : signature.globals) {
    found.push_back(global.name + " " + layout(signature, global.type));
  }
  EXPECT_THAT(found, testing::IsSupersetOf({"taps f4x5", "ns::table p8", "count i4"}));
}

}  // namespace
}  // namespace hone::test

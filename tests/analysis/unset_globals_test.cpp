#include "tuning/steps/unset_globals.hpp"

#include <gmock/gmock.h>

#include "compile/fixture.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// The error, or nothing.
std::string slip_in(const std::string& before, const std::string& body = "*x = taps[*n];",
                    const std::string& set = "", const std::string& written_elsewhere = "") {
  const Source source =
      text_source(cat(before, "\n__global__ void k(float* x, int* n) {", body, "}"));
  try {
    check_globals_are_set(
        source, build_of(source), "k", [&](const std::string& name) { return name == set; },
        [&](const std::string& name) { return name == written_elsewhere; });
    return {};
  } catch (const ArgumentError& error) {
    return error.what();
  }
}

TEST(UnsetGlobals, ACopyToASymbolIsToBecomeSetGlobal) {
  const std::string text = R"(
      __constant__ float taps[3];
      void set_taps(const float* values) { cudaMemcpyToSymbol(taps, values, sizeof taps); })";
  EXPECT_EQ(slip_in(text),
            "k reads taps, but cudaMemcpyToSymbol does not reach hone's copy of it. Call "
            "Program::set_global(\"taps\", ...) in its place");
  EXPECT_EQ(slip_in(text, "*x = taps[*n];", "taps"), "");
  EXPECT_EQ(slip_in(text, "*x = 1;"), "") << "this kernel does not read it";
}

TEST(UnsetGlobals, TheHostsWriteCountsInEveryFormInSpiteOfAnInitialiser) {
  for (const char* host :
       {"void f(float* v) { cudaMemcpyToSymbolAsync(::taps, v, 12, 0, cudaMemcpyDefault, 0); }",
        "void f(void** p) { if (cudaGetSymbolAddress((void**)p, taps) != 0) { return; } }",
        "#define PUT(from, to) cudaMemcpyToSymbol(to, from, sizeof to)\n"
        "void f(float* v) { PUT(v, taps); }",
        "template <class T> void put(T& to, void* v) { cudaMemcpyToSymbol(to, v, sizeof to); }\n"
        "void f(float* v) { put(taps, v); }"}) {
    EXPECT_THAT(slip_in(cat("__device__ float taps[3] = {1, 2, 3};\n", host), "*x = taps[*n]++;"),
                AllOf(HasSubstr("reads taps, but cuda"), HasSubstr("set_global")))
        << host;
  }
}

TEST(UnsetGlobals, CommentsAndOtherArgumentsNameNoSymbol) {
  EXPECT_EQ(slip_in(R"(
      __constant__ float taps[3] = {1, 2, 3}, other[3];
      // cudaMemcpyToSymbol(taps, v, 12);
      void f(float* v) { cudaMemcpyToSymbol(other, v, sizeof taps); })"),
            "");
}

TEST(UnsetGlobals, OneThatNothingWritesMayBeSetInAnotherFile) {
  for (const char* text :
       {"__constant__ float taps[3];", "static __device__ float first = 1, taps[3];",
        "namespace dsp { __constant__ float taps[3]; } using dsp::taps;",
        "__device__ float taps[3]; __device__ void f(int taps = 0) { taps = 1; }"}) {
    EXPECT_THAT(slip_in(text), AllOf(HasSubstr("taps, which nothing has set"), HasSubstr("= {}")))
        << text;
  }
  EXPECT_THAT(
      slip_in("__constant__ float taps[3]; __constant__ const float* p = taps;", "*x = *p;"),
      HasSubstr("taps, which nothing has set"));
}

TEST(UnsetGlobals, AnInitialiserOrAKernelGivesAValue) {
  for (const char* text :
       {"__constant__ float taps[3] = {};", "__device__ float taps[3]{};",
        "namespace a::b { extern \"C\" { __device__ float taps[3] = {0}; } } using a::b::taps;",
        "__device__ float taps[4] __align__(16) = {};",
        "#define TABLE(name) __constant__ float name[3] = {1, 2, 3}\nTABLE(taps);",
        "__device__ float taps[3]; __global__ void prepare() { taps[threadIdx.x] = 1; }"}) {
    EXPECT_EQ(slip_in(text), "") << text;
  }
  EXPECT_EQ(slip_in("", "static float zeros[4]; *x = zeros[*n] + sinf(*x);"), "");
}

TEST(UnsetGlobals, ATemplateInAnotherModuleMayGiveTheValue) {
  const std::string text =
      "__device__ float gain; template <class T> __global__ void put(T value) { gain = value; }";
  EXPECT_THAT(slip_in(text, "*x *= gain;"), HasSubstr("which nothing has set"));
  EXPECT_EQ(slip_in(text, "*x *= gain;", "", "gain"), "");
}

TEST(UnsetGlobals, ACopyFromASymbolIsToBecomeGetGlobal) {
  const std::string text = R"(
      __device__ int hits;
      void f(int* to) { cudaMemcpyFromSymbol(to, hits, sizeof hits); })";
  EXPECT_THAT(slip_in(text, "hits = *n;"),
              AllOf(HasSubstr("writes hits, but cudaMemcpyFromSymbol"), HasSubstr("get_global")));
  EXPECT_EQ(slip_in(text, "hits = *n;", "hits"), "");
}

TEST(UnsetGlobals, TheHostHasItsOwnManagedVariable) {
  EXPECT_THAT(slip_in("__managed__ float gain = 2;", "*x *= gain;"),
              AllOf(HasSubstr("gain, which is __managed__"), HasSubstr("set_global")));
}

}  // namespace
}  // namespace hone::test

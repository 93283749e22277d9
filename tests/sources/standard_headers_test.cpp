#include "source/std_headers/standard_headers.hpp"

#include <gmock/gmock.h>

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <tuple>
#include <typeinfo>

#include "../compile/fixture.hpp"
#include "common/environment.hpp"
#include "compile/device_code.hpp"
#include "compile/invocation.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "toolkit.hpp"

namespace hone::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* same = R"(
    template <class A, class B> constexpr bool same = false;
    template <class A> constexpr bool same<A, A> = true;
)";

/// The log, or "ok".
std::string outcome(const std::string& text, const Flags& flags = {}) {
  const Compiled compiled = invoke_nvrtc(nvrtc(), text_source(text), {"", flags}, "sm_90");
  return compiled.ok ? "ok" : compiled.log;
}

std::string ptx_of(const std::string& text, const Flags& flags = {}) {
  const Compiled compiled = invoke_nvrtc(nvrtc(), text_source(text), {"k", flags}, "compute_80");
  EXPECT_TRUE(compiled.ok) << compiled.log;
  return compiled.ptx;
}

template <class T>
std::string expect_value(const char* name, T value) {
  std::ostringstream text;
  text << "static_assert(sizeof(" << name << ") == " << sizeof(T) << " && " << name
       << " == " << std::hexfloat << value << (std::is_integral_v<T> ? "UL" : "") << ");\n";
  return text.str();
}

TEST(StandardHeaders, EveryOneCompilesBesideTheOthers) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  std::string text;
  for (const auto& [name, unused] : standard_headers(text_source(""), {}).headers) {
    text += name.starts_with("hone-") ? "" : cat("#include <", name, ">\n");
  }
  EXPECT_EQ(
      outcome(text + "__global__ void k(int* n) { *n = cub::BlockReduce<int, 32>().Sum(1); }"),
      "ok");
}

TEST(StandardHeaders, MacrosHaveTheHostsValues) {
#define SAME(name) expect_value(#name, name)
  EXPECT_EQ(outcome(cat("#include <cfloat>\n#include <climits>\n#include <cmath>\n",
                        "#include <cstdint>\n", SAME(FLT_MAX), SAME(FLT_MIN), SAME(FLT_EPSILON),
                        SAME(DBL_MAX), SAME(DBL_MIN), SAME(DBL_EPSILON), SAME(M_E), SAME(M_LOG2E),
                        SAME(M_LOG10E), SAME(M_LN2), SAME(M_LN10), SAME(M_PI), SAME(M_PI_2),
                        SAME(M_PI_4), SAME(M_1_PI), SAME(M_2_PI), SAME(M_2_SQRTPI), SAME(M_SQRT2),
                        SAME(M_SQRT1_2), SAME(INT_MIN), SAME(UINT_MAX), SAME(LONG_MAX),
                        SAME(CHAR_MAX), SAME(INT64_MIN), SAME(INT_FAST16_MAX), SAME(SIZE_MAX))),
            "ok");
#undef SAME
}

TEST(StandardHeaders, IntegersAreTheHostsInEitherOrderWithCudaStd) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  for (const char* includes : {"#include <cstdint>\n#include <cuda/std/cstdint>\n",
                               "#include <cuda/std/atomic>\n#include <stdint.h>\n"}) {
    EXPECT_EQ(outcome(cat(includes, same, R"(
        static_assert(same<int64_t, long> && same<std::uint64_t, unsigned long>);
        static_assert(same<cuda::std::int64_t, long> && same<decltype(INT64_MAX), long>);)")),
              "ok");
  }
}

TEST(StandardHeaders, NamesThatNvccDeclaresNeedNoInclude) {
  EXPECT_EQ(outcome(R"(
      struct S { char a; int b; };
      static_assert(offsetof(S, b) == 4 && INFINITY > 1e38f);
      __global__ void k(float* x, uint a, ushort b, int64_t c, std::size_t n) {
        *x = std::min(std::sqrt(*x), std::abs(*x)) + M_PI + INT_MAX + std::isnan(*x);
      })"),
            "ok");
}

TEST(StandardHeaders, NothingIsDeclaredUnlessItIsMentioned) {
  EXPECT_EQ(standard_headers(text_source("// INFINITY\n__global__ void k(float* x, size_t n) {"
                                         "*x = powf(sqrtf(*x), cuda::std::min(n, n)); }"),
                             {})
                .prologue,
            "");
}

TEST(StandardHeaders, SourceForNvrtcKeepsItsOwnDeclarations) {
  EXPECT_EQ(outcome(cat(same, R"(
      typedef unsigned long long uint64_t;
      #define M_PI 3.14f
      static_assert(same<decltype(M_PI), float> && same<uint64_t, unsigned long long>);)")),
            "ok");
  EXPECT_EQ(outcome("namespace std { template <class T> struct pair { T a; }; }\n"
                    "__global__ void k(std::pair<int> p) {}"),
            "ok");
}

TEST(StandardHeaders, MathPromotesAsInCpp) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_EQ(outcome(cat("#include <stdio.h>\n#include <cuda/std/cmath>\n", same, R"(
      static_assert(same<decltype(sqrt(2)), double> && same<decltype(std::sqrt(2.f)), float>);
      static_assert(same<decltype(pow(1.f, 2)), double> && same<decltype(pow(1.f, 2.f)), float>);
      static_assert(same<decltype(std::fmax(1.f, 0)), double>);
      __global__ void k(float* x) { *x = std::pow(*x, 2) + cuda::std::pow(*x, *x) + log2(8); })")),
            "ok");
}

TEST(StandardHeaders, MathIsAsWithNvccWithNoInclude) {
  EXPECT_EQ(outcome(cat(same, R"(
      #ifndef M_PI
      #define M_PI 3.14f
      #endif
      static_assert(same<decltype(M_PI), double> && same<decltype(sqrt(2)), double>);
      static_assert(same<decltype(pow(1.f, 2)), double> && same<decltype(pow(1.f, 2.f)), float>);
      static_assert(same<decltype(fma(1.f, 1.f, 1)), double> && same<decltype(ldexp(1, 2)), double>);
      static_assert(same<decltype(fma(1.f, 1.f, 1.f)), float>);)")),
            "ok");
  EXPECT_EQ(outcome(cat(same, "static_assert(same<decltype(pow(1.f, 2.0)), double>);")), "ok");
}

TEST(StandardHeaders, ClassifiersTakeIntegersAndWorkBesideTheToolkitsHeaders) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  const std::string uses = R"(
      __global__ void k(int* n, float* x) {
        static_assert(!std::isnan(1) && !isinf(1U) && isfinite('a') && signbit(-1) && !signbit(~0U));
        using namespace std;
        *n = isnan(*x) + std::isinf(*x) + (isfinite)(1.0 * *x) + ::signbit(*x) + isnan(*n);
      })";
  for (const char* header : {"cmath", "cuda_fp16.h", "cuda_bf16.h", "cuComplex.h", "cub/cub.cuh",
                             "cooperative_groups.h"}) {
    EXPECT_EQ(outcome(cat("#include <", header, ">\n", uses)), "ok") << header;
  }
  EXPECT_EQ(outcome(R"(
      #include <cmath>
      #include <cuda/std/cmath>
      #include <cuda/std/complex>
      __global__ void k(cuda::std::complex<float>* z, float* x) {
        x[0] = cuda::std::isnan(*x) + std::isinf(*x) + cuda::std::signbit(*x) + isfinite(*x);
        z[0] = z[1] / z[2];
      })"),
            "ok");
}

TEST(StandardHeaders, EnumerationsTypeIsNeverGuessed) {
  const std::string asks = "\nstatic_assert(__underlying_type(E)(-1) < 0, \"\");";
  EXPECT_EQ(outcome("enum class E { a };" + asks, {"--std=c++14"}), "ok");
  EXPECT_EQ(outcome("enum E { a = -1 };" + asks, {"--std=c++14"}), "ok");
  EXPECT_THAT(
      outcome("enum E { a };\nusing T = __underlying_type(E);\nstatic_assert(T(-1) > 0, \"\");",
              {"--std=c++14"}),
      HasSubstr("cannot tell"));
}

TEST(StandardHeaders, SystemsMacrosArePartOfTheHashOnlyWhereDirectivesNameThem) {
  const auto is_hash_of_text = [](const std::string& text) {
    const Source source = text_source(text);
    return source.hash == Hasher().add(source.files.at(0).text).digest();
  };
  EXPECT_TRUE(is_hash_of_text("#if INT_MAX && __linux__\n#endif\nint main() { return SEEK_SET; }"));
  EXPECT_FALSE(is_hash_of_text("#if WCHAR_MAX > 0xFFFF\n#endif"));
  EXPECT_FALSE(is_hash_of_text("using T = std::underlying_type_t<E>;"));
}

TEST(StandardHeaders, PowerOfTwoDoubleLiteralsIsAConstant) {
  const auto storing = [](const char* value) {
    return cat("#include <math.h>\n__global__ void k(double* x) { *x = ", value, "; }");
  };
  EXPECT_EQ(build_of(storing("pow(0.5, 3.0)")).code, build_of(storing("0.125")).code);
}

TEST(StandardHeaders, FamiliesOfHostHeadersAreEmpty) {
  EXPECT_EQ(outcome(R"(
      #include <sys/socket.h>
      #include <netinet/in.h>
      #include <immintrin.h>
      #include <GL/gl.h>
      #include <npp.h>
      #include <nvtx3/nvtx3.hpp>
      #include <thrust/random.h>
      #include <cub/device/device_scan.cuh>
      using namespace thrust;
      using namespace cub;)"),
            "ok");
  EXPECT_THAT(outcome("#include <boost/config.hpp>"), HasSubstr("open source file"));
}

TEST(StandardHeaders, HostLibrarysVersionIsNeverTakenForZero) {
  EXPECT_THAT(outcome("#include <cudnn.h>\n#if CUDNN_MAJOR < 8\n#endif"),
              HasSubstr("text.cu(2): error"));
}

TEST(StandardHeaders, ThrustKeepsItsVersionAndWhatNvrtcCompiles) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_EQ(outcome("#include <thrust/sort.h>\nstatic_assert(THRUST_VERSION > 0);"), "ok");
  if (nvrtc().release >= 1300) {
    EXPECT_EQ(outcome("#include <thrust/pair.h>\nusing Pair = thrust::pair<int, int>;"), "ok");
  }
}

TEST(StandardHeaders, KernelMaySetAGraphsCondition) {
  EXPECT_THAT(ptx_of("__global__ void k(cudaGraphConditionalHandle handle) {"
                     "cudaGraphSetConditional(handle, 1); }"),
              HasSubstr(".extern .func cudaGraphSetConditional"));
}

TEST(StandardHeaders, TemplatesWorkBesideCudaStd) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_EQ(outcome(R"(
      #include <algorithm>
      #include <array>
      #include <limits>
      #include <tuple>
      #include <type_traits>
      #include <utility>
      #include <cuda/std/tuple>
      using namespace std;
      constexpr int untie() {
        int a = 0, b = 0;
        tie(a, b) = make_tuple(1, 2);
        auto [c, d] = make_tuple(3, 4.f);
        return a * 1000 + b * 100 + c * 10 + d;
      }
      static_assert(untie() == 1234 && std::max({1, 3, 2}) == 3 && clamp(5, 0, 2) == 2);
      static_assert(array<int, 2>{1, 2}.back() == 2 && make_pair(1, 2) < make_pair(1, 3));
      static_assert(is_same_v<std::conditional_t<true, int, char>, int>);
      static_assert(numeric_limits<short>::max() == 32767);
      __global__ void k(int* n) { std::swap(n[0], n[1]); *n = min(n[2], std::move(n[3])); })",
                    {"--device-as-default-execution-space"}),
            "ok");
}

TEST(StandardHeaders, TupleHasTheHostsLayoutAndName) {
  using Tuple = std::tuple<char, int, short, double>;
  Tuple tuple;
  const auto offset =
      reinterpret_cast<char*>(&std::get<1>(tuple)) - reinterpret_cast<char*>(&tuple);
  const std::string ptx = ptx_of(cat("using Tuple = std::tuple<char, int, short, double>;\n",
                                     "static_assert(sizeof(Tuple) == ", sizeof(Tuple), ");\n",
                                     "__global__ void k(Tuple* t) { std::get<1>(*t) = 7; }"));
  EXPECT_THAT(ptx,
              testing::AnyOf(HasSubstr(cat('+', offset, ']')), HasSubstr(cat(", ", offset, ';'))));
  EXPECT_THAT(ptx, HasSubstr(typeid(Tuple).name()));
}

TEST(StandardHeaders, DriverHeaderGivesItsTypes) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_EQ(outcome("#include <cuda.h>\nstatic_assert(CUDA_VERSION >= 12000);"), "ok");
  EXPECT_EQ(outcome("#include <cuda.h>\n#include <cuda_runtime.h>\n"
                    "static_assert(sizeof(CUtensorMap) == 128 && alignof(CUtensorMap) >= 64);\n"
                    "__global__ void k(const __grid_constant__ CUtensorMap m, CUdeviceptr p) {}"),
            "ok");
}

TEST(StandardHeaders, UsersHeaderOfTheSameNameWins) {
  const TempDir directory;
  directory.write("math.h", "constexpr int mine = 1;\n");
  for (const char* include : {"#include \"math.h\"\n", "#define H \"math.h\"\n#include H\n"}) {
    EXPECT_EQ(compile_error(file_source(directory.write(
                  "a.cu", cat(include, "__global__ void k(int* n) { *n = mine; }")))),
              "it compiled");
  }
}

TEST(StandardHeaders, HostLibraryInDeviceCodeIsAnError) {
  EXPECT_THAT(outcome("#include <vector>\n__global__ void k() { std::vector<int> v; }"),
              HasSubstr("text.cu(2): error"));
}

TEST(StandardHeaders, ToolkitHeadersFindTheirOwn) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  for (const char* name : {"mma.h", "cooperative_groups.h", "cuda_pipeline.h", "cuda_fp8.h"}) {
    EXPECT_EQ(outcome(cat("#include <stdint.h>\n#include <math.h>\n#include <", name, ">\n")),
              "ok");
  }
}

TEST(StandardHeaders, NoneComesFromTheWorkingDirectory) {
  const TempDir directory;
  directory.write("stray.h", "");
  const Source source = file_source(directory.write("src/a.cu", "#include \"stray.h\"\n"));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(directory.path());
  const Compiled plain = invoke_nvrtc(nvrtc(), source, {}, "sm_80");
  const Compiled shielded = invoke_nvrtc(nvrtc(), source, {"", {}, {{"N", "1"}}}, "sm_80");
  std::filesystem::current_path(before);
  EXPECT_THAT(plain.log, HasSubstr("cannot open source file \"stray.h\""));
  EXPECT_THAT(shielded.log, HasSubstr("cannot open source file \"stray.h\""));
}

/// The log, or "ok", with the macros that nvcc predefines.
std::string outcome_as_for_nvcc(const std::string& text, const Flags& flags = {}) {
  const auto code = compile_device_code(nvrtc(), text_source(text), {"", flags}, "compute_80");
  return code.compiled.ok ? "ok" : code.compiled.log;
}

TEST(HostMacros, SourceSeesThoseOfNvcc) {
  EXPECT_EQ(outcome_as_for_nvcc(cat(R"(
      #if !defined(__NVCC__) || !defined(__linux__) || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
      #error not as with nvcc
      #endif
      static_assert(sizeof("__linux__") == 10 && __LINE__ == 5 && __GNUC__ == )",
                                    __GNUC__, ");")),
            "ok");
}

TEST(HostMacros, OptionsComeFirst) {
  EXPECT_EQ(outcome_as_for_nvcc("#if __unix__ != 2 || defined(__linux__)\n#error\n#endif",
                                {"-D__unix__=2", "-U__linux__"}),
            "ok");
}

TEST(HostMacros, SwitchesOfNvccDefineTheirs) {
  const std::string text =
      "#if __CUDACC_EXTENDED_LAMBDA__ && __CUDACC_RELAXED_CONSTEXPR__\n#error both\n#endif";
  EXPECT_EQ(outcome_as_for_nvcc(text, {"--extended-lambda"}), "ok");
  EXPECT_THAT(outcome_as_for_nvcc(text, {"--extended-lambda", "--expt-relaxed-constexpr"}),
              HasSubstr("both"));
}

TEST(StandardHeaders, ThoseThatIncludeTheDriversGiveItsVersion) {
  for (const char* name : {"cudaTypedefs.h", "cudaGL.h", "cupti.h"}) {
    EXPECT_EQ(outcome(cat("#include <", name, ">\nstatic_assert(CUDA_VERSION >= 12000);")), "ok");
  }
}

TEST(HostMacros, LibrariesStillSeeNvrtc) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_EQ(outcome_as_for_nvcc("#if __NVCC__ && __GNUC__\n#include <cuda/std/limits>\n#endif\n"
                                "static_assert(cuda::std::numeric_limits<int>::digits == 31);"),
            "ok");
}

TEST(HostMacros, OnlyASourceWrittenForNvrtcMayGoWithoutThem) {
  const std::string text = "#ifdef __NVCC__\n#include <only_for_nvcc.h>\n#endif\n";
  EXPECT_THAT(outcome_as_for_nvcc(text), HasSubstr("only_for_nvcc.h"));
  EXPECT_EQ(outcome_as_for_nvcc(text + "#ifdef __CUDACC_RTC__\n#endif"), "ok");
}

TEST(Defines, DefaultInTheSourceYieldsButARedefinitionIsNeverUndone) {
  const std::string rest = "#include <stdio.h>\nstatic_assert(sizeof(T) == 8);";
  EXPECT_EQ(outcome("#ifndef T\n#define T float\n#endif\n" + rest, {"-DT=double"}), "ok");
  EXPECT_NE(outcome("#undef T\n#define T float\n" + rest, {"-DT=double"}), "ok");
}

TEST(Defines, NdebugTurnsAssertOff) {
  const std::string text = "#include <cassert>\n__global__ void k(T* n) { assert(*n); }";
  EXPECT_THAT(ptx_of(text, {"-DT=int"}), HasSubstr("__assertfail"));
  EXPECT_THAT(ptx_of(text, {"-DT=int", "-DNDEBUG"}), Not(HasSubstr("__assertfail")));
  EXPECT_THAT(ptx_of("#define NDEBUG\n" + text, {"-DT=int"}), Not(HasSubstr("__assertfail")));
}

TEST(Defines, ConfigurationReachesALibraryThatIsShieldedFromTheRest) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  const std::string text = R"(
      #include <cuda_fp16.h>
      static_assert(ON == 1 && TWICE(2) == 4);
      __global__ void k(T* x, __half* h) { *x = *h; })";
  Flags flags{"-DT=float", "-DON", "-DTWICE(x)=(2*x)"};
  EXPECT_EQ(outcome(text, flags), "ok");
  flags.emplace_back("-D__CUDA_NO_HALF_CONVERSIONS__");
  EXPECT_THAT(outcome(text, flags), HasSubstr("text.cu(4): error"));
}

}  // namespace
}  // namespace hone::test

#include <gmock/gmock.h>

#include <cmath>

#include "compile/device_code.hpp"
#include "compile/nvcc.hpp"
#include "ptx/fixture.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"
#include "toolkit.hpp"

// Template libraries, and the ways in which they are written, with NVRTC alone.
namespace hone::test {
namespace {

/// The log, or "ok".
std::string device_code_log(const std::string& text, const Flags& flags = {}) {
  const auto code = compile_device_code(nvrtc(), text_source(text), {"", flags}, "compute_80");
  return code.compiled.ok ? "ok" : code.compiled.log;
}

/// Whether the kernel, after those declarations, does nothing but store that number.
bool gives(const std::string& declarations, const std::string& expression, int number) {
  const auto ptx_with = [](const std::string& before, const std::string& value) {
    const Source source =
        text_source(cat(before, "\n__global__ void k(int* x) { *x = ", value, "; }"));
    const Compiled compiled = compile_device_code(nvrtc(), source, {"k"}, "compute_80").compiled;
    EXPECT_TRUE(compiled.ok) << compiled.log;
    return compiled.ptx.substr(std::min(compiled.ptx.find(".entry"), compiled.ptx.size()));
  };
  return ptx_with(declarations, expression) == ptx_with("", std::to_string(number));
}

TEST(Libraries, ThrustsComplexGivesThePtxOfNvcc) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  if (nvrtc().release < 1300 || with_nvcc().toolchain.nvcc.empty()) {
    GTEST_SKIP() << "this needs CUDA 13 with nvcc";
  }
  const Source source = text_source(R"(#include <thrust/complex.h>
      __global__ void k(thrust::complex<float>* z, const std::complex<float>* w) {
        z[0] = sqrt(z[1]) / z[2] + log(thrust::complex<float>(*w));
      })");
  const auto body = [](const Compiled& compiled) {
    EXPECT_TRUE(compiled.ok) << compiled.log;
    const std::size_t start = std::min(compiled.ptx.rfind(".entry _Z1k"), compiled.ptx.size());
    return compiled.ptx.substr(start, compiled.ptx.find("\n}", start) - start);
  };
  EXPECT_EQ(body(compile_device_code(nvrtc(), source, {"k"}, "compute_80").compiled),
            body(invoke_nvcc(with_nvcc(), source, {"k"}, "compute_80")));
}

TEST(Libraries, EigensFixedSizeTypesKeepTheirLayout) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  if (!is_file("/usr/include/eigen3/Eigen/Core")) {
    GTEST_SKIP() << "Eigen is not installed";
  }
  if (nvrtc().release < 1300) {
    GTEST_SKIP() << "this is too slow to repeat with a second NVRTC";
  }
  const Source source = text_source(R"(#include <Eigen/Core>
      static_assert(alignof(Eigen::Vector4f) == 16 && sizeof(Eigen::Matrix3f) == 36);
      __global__ void k(Eigen::Vector3f* v, Eigen::Matrix3f m) { *v = (m * *v).normalized(); })",
                                    {"-I/usr/include/eigen3"});
  const Signature signature = describe(nvrtc(), source, {"k"}, "sm_80");
  EXPECT_FALSE(signature.fallback);
  EXPECT_THAT(signature.runs(signature.parameters.at(1).type),
              testing::ElementsAre(hone::Run{0, 9, TypeKind::floating, 4}));
}

TEST(Libraries, StdComplexIsTwoNumbers) {
  const Signature signature = signature_of(
      "#include <complex>\n__global__ void k(std::complex<double> z, double* x) { *x = imag(z); }");
  EXPECT_FALSE(signature.fallback);
  EXPECT_THAT(signature.runs(signature.parameters.at(0).type),
              testing::ElementsAre(hone::Run{0, 2, TypeKind::floating, 8}));
}

TEST(Libraries, StdComplexsArithmeticIsNeverTakenFromElsewhere) {
  for (const char* use : {"*z = *z * *z;", "*z += 1.f;", "*z = std::complex<double>(1, 2);"}) {
    EXPECT_THAT(device_code_log(cat(R"(#include <complex>
        template <class A, class B> __device__ A operator*(A a, B) { return a; }
        __global__ void k(std::complex<float>* z) {)",
                                    use, '}')),
                testing::HasSubstr("cannot compute with std::complex"));
  }
}

TEST(Libraries, ClassWithAStringHasTheHostsLayout) {
  struct Named {
    char first;
    std::string name;
    int last;
  };
  EXPECT_TRUE(gives("#include <string>\nstruct Named { char first; std::string name; int last; };",
                    "sizeof(Named)", sizeof(Named)));
  EXPECT_NE(device_code_log("#include <ostream>\nstruct Log { std::ostream out; int n; };\n"
                            "__global__ void k(Log* log) { log->n = 1; }"),
            "ok");
}

TEST(Libraries, SourceMaySpecializeNumericLimits) {
  SKIP_WITHOUT_TOOLKIT_HEADERS();
  EXPECT_TRUE(gives(R"(#include <limits>
      struct Tiny {};
      namespace std {
      template <> struct numeric_limits<Tiny> {
        static constexpr int digits = 3;
        static constexpr float_round_style round_style = round_to_nearest;
      };
      })",
                    "std::numeric_limits<const Tiny>::digits + std::numeric_limits<short>::digits",
                    18));
}

TEST(Libraries, MacroMayPasteTheNameOfAMathsFunction) {
  EXPECT_TRUE(gives(R"(
      constexpr int cost_of_pow = 4, isnan_cost = 1;
      #define JOIN(a, b) a##b
      #define COST(f, g) JOIN(cost_of_, f) + JOIN(g, _cost) + sizeof(f(1.f, 2)) + sizeof("2pow"))",
                    "COST(pow, isnan)", 18));
}

TEST(Libraries, SourceMayDeclareASystemMacroThatItNeverTests) {
  const std::string own = "enum { FP_ZERO =\n#define FP_ZERO 7\nFP_ZERO };\n";
  EXPECT_TRUE(gives("#include <cmath>\nint main() {}\n" + own, "FP_ZERO", 7));
  EXPECT_TRUE(gives("#ifndef FP_ZERO\n" + own + "#endif", "FP_ZERO", FP_ZERO));
}

TEST(Libraries, ConstexprMayComeFromAMacro) {
  EXPECT_TRUE(
      gives("#define CONSTANT constexpr\nCONSTANT auto six() { return 6; }\n"
            "constexpr int value = six();",
            "value", 6));
}

// NVRTC takes the member for a host function, and nothing can be put in front of it.
constexpr const char* member_from_macro = R"(
    #define MEMBER(name) int name() const { return n; }
    struct Box { int n; MEMBER(get) };
)";

TEST(Libraries, MacroMayDeclareAHostMember) {
  EXPECT_TRUE(gives(member_from_macro, "Box{5}.n", 5));
  EXPECT_THAT(device_code_log(member_from_macro, {"-rdc=true"}), testing::HasSubstr("JIT mode"));
}

TEST(Libraries, KernelBesideSuchAMemberCanBeWrapped) {
  const std::string kernel = "__global__ void k(int* x, int n) { *x = n; }";
  const auto code_of = [](const std::string& text) {
    const Recipe recipe{.kernel = "k", .wrapper = Wrapper{2, {{1, 4, 7}}}};
    return compile(nvrtc(), text_source(text), recipe, "sm_80").code;
  };
  EXPECT_EQ(code_of(member_from_macro + kernel), code_of(kernel));
}

TEST(Libraries, HostsVariablesStayOffTheDevice) {
  std::string text = member_from_macro;
  for (int i = 0; i < 100; ++i) {  // NVRTC reports no more errors than this
    text += cat("struct Box", i, " { int n; MEMBER(get) };\n");
  }
  text += "namespace app { float table[1000]; }\n__device__ int kept;\n__global__ void k() {}";
  EXPECT_THAT(build_of(text).globals, testing::ElementsAre(testing::Field(&Global::name, "kept")));
}

TEST(Libraries, UsingDeclarationGoesOnlyWithWhatItNames) {
  const std::string text = R"(
      namespace lib { void last(int n, host::Index i) {} }
      namespace names { using lib::last; }
      namespace names { __device__ int f(int last) { return last; } })";
  EXPECT_TRUE(gives(text, "names::f(2)", 2));
  EXPECT_NE(device_code_log("constexpr int last = 9;" + text), "ok");
}

TEST(Libraries, TensorMapOfALibrarysOwnIsLeftToNvcc) {
  EXPECT_THAT(device_code_log(cat(member_from_macro, R"(
      #ifdef __CUDACC_RTC__
      struct alignas(64) Map { char bytes[128]; };
      #else
      using Map = CUtensorMap;
      #endif
      __global__ void k(const __grid_constant__ Map map) {})")),
              testing::HasSubstr("tensor map"));
}

}  // namespace
}  // namespace hone::test

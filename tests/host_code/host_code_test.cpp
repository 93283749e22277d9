#include <gmock/gmock.h>

#include "../compile/fixture.hpp"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* launcher = "\nint main() { k<<<1, 1>>>(nullptr); }\n";

/// Whether the kernel, after those declarations, does nothing but store that number. Constants
/// are part of the machine code, so the comparison needs the same ones.
bool stores(const std::string& declarations, const std::string& expression, int number,
            const std::string& constants = "") {
  const auto kernel = [](const std::string& value) {
    return "\n__global__ void k(int* x) { *x = " + value + "; }";
  };
  return build_of(declarations + kernel(expression) + launcher).code ==
         build_of(constants + kernel(std::to_string(number))).code;
}

std::string error_of(const std::string& text) {
  return compile_error(text_source(text + launcher));
}

TEST(HostCode, FunctionsVariablesAndHostTypesAreLeftOut) {
  EXPECT_TRUE(stores(R"(
      static int calls = 0;
      const char* title = "}";
      const int size(3);
      const int copy(size);
      host::vector<int> all(size);
      typedef host::string Name;
      struct Options {
        Name name;
        Options() : name{"a"} { ++calls; }
        void print() const;
      };
      void Options::print() const { host::print(name); }
      namespace a { template <class T> __host__ T twice(T t) { return t + t; } }
      template int a::twice<int>(int);
      extern "C" void run(const Options& options) { [] __device__() {}; })",
                     "copy", 3, "const int size = 3, copy = 3;"));
}

TEST(HostCode, SyntaxErrorsInItDoNotCrashTheSearchForATemplate) {
  const std::string kernel = R"(
      struct Job { int* out; };
      void prepare(Job& job) {}
      template <class T> __global__ void k(Job job) { *job.out = sizeof(T); })";
  EXPECT_EQ(build_of("void fill(host::vector<int>& all) {}" + kernel, "k<int>").code,
            build_of(kernel, "k<int>").code);
}

TEST(HostCode, MacrosMayCarryTheAnnotation) {
  EXPECT_TRUE(stores(R"(
      #define BOTH __host__ __device__
      #define Quick inline BOTH
      #define DEFINE(name) Quick int name() { return 2; }
      #ifdef NEVER
      #define MAYBE __device__
      #else
      #define MAYBE
      #endif
      DEFINE(two)
      MAYBE int host() { return missing(); }
      Quick int five() { return 5; })",
                     "two() + five()", 7));
}

TEST(HostCode, DefinitionKeepsTheAnnotationOfItsDeclaration) {
  EXPECT_TRUE(
      stores("struct A { static __device__ int f(); };\nint A::f() { return 4; }", "A::f()", 4));
}

TEST(HostCode, HostMemberOfATemplateMayShareItsNameWithDeviceCode) {
  EXPECT_TRUE(stores(R"(
      template <class T> struct Device { __device__ T operator()(); };
      template <class T> struct Host { T operator()(); };
      template <class T> T Device<T>::operator()() { return 4; }
      template <class T> T Host<T>::operator()() { return missing(0); })",
                     "Device<int>()()", 4));
}

TEST(HostCode, ConstexprFunctionsStillMakeConstants) {
  EXPECT_TRUE(stores("constexpr int f(int n) { return n * n; }\nconstexpr int c = f(3);", "c", 9,
                     "constexpr int c = 9;"));
}

TEST(HostCode, HostMembersStillShapeTheirClass) {
  EXPECT_TRUE(stores("struct A { virtual void f() {} int n; };", "sizeof(A)", 16));
  EXPECT_TRUE(stores("struct A { ~A() {} int n; };", "__is_trivially_copyable(A)", 0));
  EXPECT_TRUE(
      stores("struct A { A() {} int n; char c; };\nstruct B : A { char d; };", "sizeof(B)", 8));
}

TEST(HostCode, TypeOutlivesVariableDeclaredWithIt) {
  EXPECT_TRUE(stores("struct A {\nint n;\n} a, b[2];", "sizeof(A)", 4));
}

TEST(HostCode, EmptyHostConstructorAllowsConstantMemory) {
  EXPECT_EQ(error_of("struct A { A() {} int n; };\n__constant__ A a;\n"
                     "__global__ void k(int* x) { *x = a.n; }"),
            "it compiled");
}

TEST(HostCode, HostOverloadsStillTakePartInResolution) {
  EXPECT_TRUE(stores("__device__ char f(long);\ndouble f(int) { return 1; }", "sizeof(f(1))", 8));
}

TEST(HostCode, HostOverloadOrSpecializationIsNotPassedOver) {
  EXPECT_THAT(error_of("__device__ int f(long) { return 1; }\nint f(int) { return 2; }\n"
                       "__global__ void k(int* x) { *x = f(*x); }"),
              HasSubstr("text.cu(2): note: 'f' is a host function"));
  EXPECT_THAT(error_of("template <class T> struct A { int n; };\n"
                       "template <> struct A<int> { host::string s; };\n"
                       "__global__ void k(int* x) { *x = sizeof(A<int>); }"),
              HasSubstr("text.cu(3): error"));
}

TEST(HostCode, ClassNeverLosesDataOrVirtualMember) {
  for (const std::string member : {"host::string s;", "virtual void f(host::string s) {}"}) {
    EXPECT_THAT(error_of("struct A {\nint n;\n" + member +
                         "\n};\n__global__ void k(int* x) { *x = sizeof(A); }"),
                AllOf(HasSubstr("text.cu(5): error"), HasSubstr("'A' was left out"),
                      HasSubstr("text.cu(3): error")));
  }
}

TEST(HostCode, ConstantThatHidesAnotherStays) {
  EXPECT_THAT(error_of("const int n = 1;\nnamespace a {\nconst int n = HOST_MAX;\n"
                       "__device__ int f() { return n; }\n}\n"
                       "__global__ void k(int* x) { *x = a::f(); }"),
              HasSubstr("text.cu(3): error"));
}

TEST(HostCode, NothingTakesThePlaceOfWhatDeviceCodeNeedsIndirectly) {
  const std::string outer = "constexpr int t = 1;\nnamespace a {\n";
  const std::string hiding = "constexpr int t = host::lcm(2, 3);\n";
  for (const std::string& text : std::vector<std::string>{
           outer + hiding + "constexpr int m = 2 * t;\n}\n#define N a::m",
           outer + hiding + "enum { m = t };\n}\n#define N a::m",
           outer + hiding + "struct S { char c[t]; };\n}\n#define N sizeof(a::S)",
           outer + "enum { t = host::lcm(2, 3) };\nconstexpr int m = t;\n}\n#define N a::m",
           outer +
               "constexpr int s = host::lcm(2, 3), t = 2;\nconstexpr int m = t;\n}\n#define N a::m",
           "enum { t };\nnamespace a {\n" + hiding + "constexpr int m = t;\n}\n#define N a::m",
           "struct A { static constexpr int t = 1; };\nstruct B : A {\nstatic " + hiding +
               "};\n#define N B::t",
           R"(template <class T> struct A { static constexpr int f() { return 1; } };
              template <> constexpr int A<float>::f() { return host::lcm(2, 3); }
              constexpr int N = A<float>::f();)",
           R"(template <class T> constexpr int v = 1;
              template <class T> constexpr int v<T*> = host::lcm(2, 3);
              #define N v<int*>)",
           R"(constexpr int f(long) { return 1; }
              constexpr host::number f(int) { return 2; }
              constexpr int N = f(1);)"}) {
    EXPECT_THAT(error_of(text + "\n__global__ void k(int* x) { *x = N; }"), HasSubstr("error"))
        << text;
  }
}

TEST(HostCode, MemberThatDeviceCodeDetectsStays) {
  for (const std::string members :
       {"host::string name() const;", "int name();\nhost::string text;"}) {
    EXPECT_THAT(error_of("struct P {\n" + members + R"(
        };
        template <class T, class = void> struct Named { enum { value = 0 }; };
        template <class T> struct Named<T, decltype(void(&T::name))> { enum { value = 1 }; };
        __global__ void k(int* x) { *x = Named<P>::value; })"),
                HasSubstr("host::string"));
  }
}

TEST(HostCode, PackingOutlivesTheHostCodeBesideIt) {
  const std::string before = "#define POP _Pragma(\"pack(pop)\")\n_Pragma(\"pack(push, 1)\")\n";
  const std::string after = " void host() {}\nstruct B { char c; double d; };";
  EXPECT_TRUE(stores(before + "_Pragma(\"pack(pop)\")" + after, "sizeof(B)", 16));
  EXPECT_TRUE(stores(before + "POP" + after, "sizeof(B)", 16));
  EXPECT_THAT(error_of(before + "POP __host__" + after + "\n__global__ void k(int*) {}"),
              HasSubstr("could not safely be left out"));
}

TEST(HostCode, IsLeftOutBeforeTheMacrosOfNvccAre) {
  EXPECT_EQ(build_of(R"(
      #ifndef __CUDACC_RTC__
      #endif
      #ifdef __NVCC__
      int host() { return 0; }
      __global__ void k(int* x) { *x = 2; }
      #else
      __global__ void k(int* x) { *x = 1; }
      #endif)")
                .code,
            build_of("__global__ void k(int* x) { *x = 2; }").code);
}

TEST(HostCode, TypeThatClashesWithAnotherStays) {
  EXPECT_THAT(error_of("typedef char size_t;\n__global__ void k(int* x) { *x = sizeof(size_t); }"),
              HasSubstr("text.cu(1): error"));
}

TEST(HostCode, FailedAssertionStays) {
  EXPECT_THAT(error_of("static_assert(sizeof(int) == 2, \"narrow\");\n__global__ void k(int*) {}"),
              HasSubstr("narrow"));
}

TEST(HostCode, DeviceErrorStandsAloneOnItsLine) {
  EXPECT_THAT(
      error_of("int host() {\n  return other;\n}\n__global__ void k(int* x) { *x = typo; }"),
      AllOf(HasSubstr("text.cu(4): error"), HasSubstr("typo"), Not(HasSubstr("other")),
            Not(HasSubstr("JIT"))));
}

TEST(HostCode, WrongNameListsTheKernels) {
  EXPECT_THAT(error_of("void k(int*);\n__global__ void real(int*) {}"), HasSubstr("real(int*)"));
}

TEST(HostCode, DirectivesWithinHostCodeStillCount) {
  EXPECT_TRUE(stores(R"(
      void host(int n) {
      #ifdef A
        if (n) {
      #else
      #define N \
         6
        if (!n) {
      #endif
        }
      })",
                     "N", 6));
}

TEST(HostCode, LaterVariantsCompileOnce) {
  static int compiles = 0;
  cuda::Nvrtc counting = nvrtc();
  counting.compile = [](nvrtcProgram program, int count, const char* const* options) {
    ++compiles;
    return nvrtc().compile(program, count, options);
  };
  const Source source =
      text_source(std::string("int calls;\n__global__ void k(int*) {}") + launcher);
  EXPECT_FALSE(compile(counting, source, {"k", {}}, "sm_80").code.empty());
  compiles = 0;
  EXPECT_FALSE(compile(counting, source, {"k", {"--ftz=true"}}, "sm_80").code.empty());
  EXPECT_EQ(compiles, 1);
}

TEST(HostCode, BraceInMacroIsRefused) {
  EXPECT_THAT(error_of("#define END }\nvoid host() { END\n__global__ void k(int*) {}"),
              HasSubstr("the '{' on line 2 has no partner"));
}

}  // namespace
}  // namespace hone::test

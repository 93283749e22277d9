#include <algorithm>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Not;

// NVRTC does not see the system's headers, so an #include of one sends a source to nvcc.
constexpr const char* scaled = R"(#include <system_factor.h>
namespace { template <class T> __global__ void scale(T* x) { *x *= FACTOR; } }
static __global__ void fill(int* x) { *x = FACTOR; }
__global__ void fill(float* x) { *x = FACTOR; })";

class Nvcc : public ServiceTest {
 protected:
  void SetUp() override {
    settings.flags = search_only({});
    const auto checks = service().diagnose();
    if (std::ranges::find(checks, "nvcc", &Check::name)->found.starts_with("none")) {
      GTEST_SKIP() << "no nvcc";
    }
    set_factor("2");
  }

  void set_factor(const std::string& value) {
    directory.write("system/system_factor.h", "#define FACTOR " + value + "\n");
    restart();
  }

  std::string code_of(const std::string& text, const std::string& name, Options options = {}) {
    return from_source(text, std::move(options)).inspect(name).variants.at(0).code;
  }

  std::string refusal_of(const std::string& text, const std::string& name = "k") {
    return error_of<CompileError>([&] { (void)from_source(text).kernel(name).signature(); });
  }

 private:
  ScopedVariable system_headers_{"CPATH", directory.path() / "system"};
};

TEST_F(Nvcc, CompilesThrustInAKernelAndSaysSoOnce) {
  const Program program =
      Program::from_file(source_path("tests/sources/files/thrust_seq.cu"), {.service = service()});
  const Inspection inspection = program.inspect("sort_rows");
  EXPECT_THAT(inspection.compiler, testing::EndsWith("nvcc"));
  EXPECT_GT(inspection.variants.at(0).resources.registers, 0);
  EXPECT_EQ(program.kernel("sort_rows").signature().at(0).type, "int*");
  EXPECT_THAT(messages(LogLevel::info), ElementsAre(AllOf(HasSubstr("is compiled with nvcc"),
                                                          HasSubstr("thrust_seq.cu(6)"))));
}

TEST_F(Nvcc, SourceMayLaunchItsOwnKernelsThroughHone) {
  const std::string kernel = "__global__ void k(int* x) { *x = FACTOR; }\n";
  const std::string whole = R"(#include <hone/embedded/2-d.cu.hpp>
#include "hone/hone.hpp"
using namespace hone;
using hone::threads;
static const auto program = Program::from_embedded(embedded::_2_d_cu);
struct Solver { hone::Kernel step; void run(int* x) { step.launch(threads(1), x); } };
)" + kernel + R"(int main() { Solver{program.kernel("k")}.run(nullptr); })";
  const Options options{.include_dirs = {source_path("include")}, .defines = {"FACTOR=2"}};
  const Inspection plain = from_source(whole, options).inspect("k");
  EXPECT_THAT(plain.compiler, Not(HasSubstr("nvcc")));
  EXPECT_EQ(plain.variants.at(0).code, code_of(kernel, "k", options));
  EXPECT_THAT(from_source("#include <system_factor.h>\n" + whole).inspect("k").compiler,
              testing::EndsWith("nvcc"));
}

TEST_F(Nvcc, FlagsInItsOwnVariablesGiveNoStaleCode) {
  const auto code_with = [&](const std::string& flags) {
    const ScopedVariable appended("NVCC_APPEND_FLAGS", flags);
    restart();
    return code_of("#include <system_factor.h>\n__global__ void k(int* x) { *x = N; }", "k");
  };
  EXPECT_NE(code_with("-DN=3"), code_with("-DN=4"));
}

TEST_F(Nvcc, FindsKernelsByTheSameNames) {
  const Program program = from_source(scaled);
  EXPECT_EQ(program.kernel("scale<double>").signature().at(0).type, "double*");
  EXPECT_EQ(program.kernel("(void(*)(int*))fill").signature().at(0).type, "int*");
  EXPECT_THAT(program.kernels(), testing::IsSupersetOf({"fill(float*)", "scale<...>"}));
  EXPECT_THAT(refusal_of(scaled, "fill"), HasSubstr("more than one kernel 'fill'"));
  EXPECT_EQ(program.kernel("fill").tune(threads(0), static_cast<int*>(nullptr)).kernel,
            "(void(*)(int*))fill");
  EXPECT_THAT(refusal_of(scaled, "fil"), HasSubstr("has no kernel 'fil'"));
}

TEST_F(Nvcc, EditedSystemHeaderIsNeverServedStale) {
  const std::string before = code_of(scaled, "scale<int>");
  set_factor("3");
  EXPECT_NE(code_of(scaled, "scale<int>"), before);
}

TEST_F(Nvcc, DeducedInstanceFollowsAnEditedSystemHeader) {
  const auto instance = [&] {
    return from_source(
               "#include <system_factor.h>\ntemplate <class T, int N = FACTOR> __global__ void "
               "k(T) {}")
        .kernel("k")
        .tune(threads(0), 1)
        .kernel;
  };
  EXPECT_EQ(instance(), "k<int, 2>");
  set_factor("3");
  EXPECT_EQ(instance(), "k<int, 3>");
}

TEST_F(Nvcc, FlagsAndDefinesArriveWhole) {
  set_factor("PICK(3, 4)");
  const std::string first = code_of(scaled, "scale<float>", {.defines = {"PICK(a,b)=(a)"}});
  EXPECT_NE(code_of(scaled, "scale<float>", {.defines = {"PICK(a,b)=(b)"}}), first);
  EXPECT_NE(code_of(scaled, "scale<float>", {.flags = "-ftz=true", .defines = {"PICK(a,b)=(a)"}}),
            first);
}

TEST_F(Nvcc, CachedSignatureNeedsNeitherNvccNorItsHeaders) {
  (void)from_source(scaled).kernel("scale<int>");
  std::filesystem::remove_all(directory.path() / "system");
  settings.nvcc = "none";
  restart();
  EXPECT_EQ(from_source(scaled).kernel("scale<int>").signature().size(), 1U);
}

TEST_F(Nvcc, WithoutItTheErrorNamesTheConstructAndTheRemedy) {
  const ScopedVariable none("HONE_NVCC", "none");
  restart();
  EXPECT_THAT(
      refusal_of(scaled, "fill"),
      AllOf(HasSubstr("source.cu(1)"), HasSubstr("system_factor.h"), HasSubstr("HONE_NVCC")));
}

TEST_F(Nvcc, ItsErrorIsAddedOnlyWhereItIsAnother) {
  EXPECT_THAT(refusal_of("__global__ void k() { oops; }"),
              AllOf(HasSubstr("source.cu(1): error"), Not(HasSubstr("nvcc"))));
  EXPECT_THAT(refusal_of("#include <system_factor.h>\n__global__ void k() { oops; }"),
              AllOf(HasSubstr("With nvcc too"), HasSubstr("source.cu(2): error")));
}

TEST_F(Nvcc, IncludeCycleIsOneShortMessage) {
  const std::string message = error_of<CompileError>([&] {
    (void)from_source("#include \"a.h\"\n__global__ void k() {}",
                      {.headers = {{"a.h", "#include \"b.h\"\n"}, {"b.h", "#include \"a.h\"\n"}}})
        .kernel("k");
  });
  EXPECT_THAT(message, AllOf(HasSubstr("include one another"), Not(HasSubstr("hone-header"))));
  EXPECT_EQ(std::ranges::count(message, '\n'), 1);
}

TEST_F(Nvcc, FullDiskIsNamedFirst) {
  settings.nvcc = directory.write_script(
      "full", "seq 300\necho 'fatal error: No space left on device'\nexit 1");
  restart();
  const std::string message = refusal_of(scaled, "fill");
  EXPECT_THAT(message, AllOf(testing::StartsWith("nvcc has no room"), HasSubstr("TMPDIR")));
  EXPECT_EQ(std::ranges::count(message, '\n'), 0);
}

TEST_F(Nvcc, LongDoubleInAParameterIsNamed) {
  EXPECT_THAT(refusal_of("struct S { int a; long double b; int c; }; __global__ void k(int* p, S "
                         "s) { *p = s.c; }"),
              HasSubstr("k(int*, S) takes a long double"));
}

TEST_F(Nvcc, OneThatCannotStartIsNamed) {
  settings.nvcc = directory.path() / "missing/nvcc";
  restart();
  EXPECT_THAT(refusal_of(scaled, "fill"), HasSubstr("cannot start " + settings.nvcc));
}

TEST_F(Nvcc, LeavesNoFileEvenIfItsWorkerIsKilled) {
  const std::filesystem::path temporary = directory.path() / "temporary";
  create_directory(temporary);
  const ScopedVariable variable("TMPDIR", temporary);
  restart();
  (void)code_of(scaled, "scale<int>");
  EXPECT_TRUE(is_empty(temporary));
  settings.nvcc = directory.write_script("nvcc", "kill -9 $PPID");
  restart();
  EXPECT_THAT(refusal_of(scaled, "scale<float>"), HasSubstr("crashed"));
  EXPECT_TRUE(is_empty(temporary));
}

TEST_F(Nvcc, SourceSeesOnlyTheSwitchesThatWereGiven) {
  const Program program = from_source(R"(#include <system_factor.h>
      #if __CUDACC_EXTENDED_LAMBDA__ && !__CUDACC_RELAXED_CONSTEXPR__ && !__CUDACC_DEBUG__
      __global__ void k(int*) {}
      #endif)",
                                      {.flags = "--extended-lambda"});
  EXPECT_EQ(program.kernel("k").signature().size(), 1U);
}

TEST_F(Nvcc, TestsForAHeaderThatAMacroNames) {
  const std::string path = directory.write("k.cu", R"(#define HERE "here.h"
      #define GONE "gone.h"
      #if __has_include(HERE) && !__has_include(GONE)
      __global__ void k(int*) {}
      #endif)");
  directory.write("here.h", "");
  EXPECT_EQ(Program::from_file(path, {.service = service()}).kernel("k").signature().size(), 1U);
}

using NvccOptions = ServiceTest;

TEST_F(NvccOptions, InspectionHonoursASpecificTarget) {
  settings.flags = search_only({});
  const Program program =
      from_source("#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n__global__ void k() {}\n#endif",
                  {.flags = "-gencode arch=compute_90a,code=sm_90a"});
  EXPECT_EQ(program.inspect("k", {.archs = {"sm_90"}}).variants.at(0).arch, "sm_90a");
}

}  // namespace
}  // namespace hone::test

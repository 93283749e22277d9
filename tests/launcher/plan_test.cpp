#include "tools/launcher/plan.hpp"

#include <gmock/gmock.h>

#include "common/environment.hpp"
#include "support/text.hpp"
#include "tools/launcher/description.hpp"
#include "tools/launcher/kept_ptx.hpp"

namespace hone::launcher {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const std::string keep = "-keep -keep-dir /t";
const std::string quiet = "-Wno-deprecated-gpu-targets";

std::vector<Step> steps_of(const std::string& line, const char* appended = "") {
  const auto arguments = read_arguments(split_words(line), "", appended);
  return (arguments ? plan(*arguments, "/t") : std::nullopt).value_or(std::vector<Step>());
}

/// Empty for a command that goes to nvcc unchanged.
Words runs_of(const std::string& line, const char* appended = "") {
  Words runs;
  for (const Step& step : steps_of(line, appended)) {
    runs.push_back(join(step.words, " "));
  }
  return runs;
}

Words objects_of(const std::string& line) {
  Words objects;
  for (const Step& step : steps_of(line)) {
    for (const Unit& unit : step.units) {
      objects.push_back(unit.object);
    }
  }
  return objects;
}

NvccCompile described(const Words& words, const char* before = "", const char* after = "") {
  return describe(read_arguments(words, before, after).value(), "./a.cu", "/w");
}

TEST(LauncherPlan, CompileOnlyGainsTheOptionsThatKeepPtx) {
  for (const std::string line : {"-c a.cu -o x.o -MD -MF x.d -MT x.o", "-dc a.cu b.cu -t4",
                                 "-dw -x cu a.cpp", "-c a.cu -arch=all -rdc true"}) {
    EXPECT_THAT(runs_of(line), ElementsAre(line + ' ' + keep));
  }
  EXPECT_THAT(runs_of("-c a.cpp"), ElementsAre("-c a.cpp"));
}

TEST(LauncherPlan, KnowsWhereObjectsGo) {
  EXPECT_THAT(objects_of("-c d/a.b.cu c.c"), ElementsAre("a.b.o", "c.o"));
  EXPECT_THAT(objects_of("-c d/a.cu -odir out"), ElementsAre("out/a.o"));
  EXPECT_THAT(objects_of("-c a.cu -odir out -o y.o --output-file=x.o"), ElementsAre("x.o"));
}

TEST(LauncherPlan, LeavesAloneWhatItDoesNotServe) {
  for (const char* line : {"",
                           "--version",
                           "-E a.cu",
                           "-M a.cu",
                           "-ptx a.cu",
                           "-cubin a.cu",
                           "-fatbin a.cu",
                           "-dlink a.o",
                           "a.o b.a -o app",
                           "-c a.cu -G",
                           "-c a.cu --dryrun",
                           "-dc a.cu -dlto",
                           "-dc a.cu -gencode arch=compute_90,code=[sm_90,lto_90]",
                           "-c a.cu -Xcompiler -O2,-flto",
                           "-c a.cu -forward-unknown-to-host-compiler -flto=auto",
                           "-c a.cu -novel",
                           "-c a.cu -o",
                           "-c a.ptx",
                           "-c -x cu -",
                           "-c -x cu @words",
                           "-c a.cu -optf /nonexistent",
                           "-c a.cu b.cu -o x.o",
                           "-c a.cu d/a.cu",
                           "-c a.cu -keep -objtemp",
                           "-c=1 a.cu"}) {
    EXPECT_THAT(runs_of(line), IsEmpty()) << line;
  }
}

TEST(LauncherPlan, CompilesAndThenLinksInTheSameOrder) {
  EXPECT_THAT(runs_of("-O2 a.cu x.a b.cpp -lm -shared -o l.so"),
              ElementsAre("-c -O2 -lm -shared " + keep + " -odir /t a.cu b.cpp",
                          quiet + " -O2 /t/a.o x.a /t/b.o -lm -shared -o l.so"));
  EXPECT_THAT(runs_of("-run -x cu a.cpp"),
              ElementsAre("-c -x cu " + keep + " -o /t/a.o a.cpp", quiet + " -run /t/a.o"));
}

TEST(LauncherPlan, ResourceUsageIsAskedOfTheStepThatKnowsIt) {
  EXPECT_THAT(runs_of("-res-usage -rdc=true a.cu"),
              ElementsAre("-c -rdc=true " + keep + " -o /t/a.o a.cu",
                          quiet + " -res-usage -rdc=true /t/a.o"));
  EXPECT_EQ(runs_of("-res-usage a.cu").at(0), "-c -res-usage " + keep + " -o /t/a.o a.cu");
}

TEST(LauncherPlan, SourcesOfOneNameAreCompiledApartAndWarnOnce) {
  EXPECT_THAT(runs_of("-lib -O1 -O2 a.c d/a.c"),
              ElementsAre("-c -O1 -O2 -o /t/0_a.o a.c", "-c -O2 " + quiet + " -o /t/1_a.o d/a.c",
                          quiet + " -lib -O2 /t/0_a.o /t/1_a.o"));
}

TEST(LauncherPlan, DependenciesOfALinkNameItsOutput) {
  EXPECT_THAT(
      runs_of("-MD a.c -o d/app.x"),
      ElementsAre("-c -MD -MF d/app.d -MT d/app.x -o /t/a.o a.c", quiet + " /t/a.o -o d/app.x"));
}

TEST(LauncherPlan, LinkDoesNotLookForTheNativeGpuAgain) {
  const Step link = steps_of("-arch native a.cu").at(1);
  EXPECT_TRUE(link.lacks_native);
  EXPECT_THAT(link.words, ElementsAre(quiet, "/t/a.o"));
  EXPECT_THAT(native_words({"compute_90"}), ElementsAre("-gencode=arch=compute_90,code=sm_90"));
  EXPECT_THAT(native_words({}), ElementsAre("-arch=native"));
}

TEST(LauncherPlan, UsesTheFilesThatTheUserKeeps) {
  EXPECT_THAT(runs_of("-c a.cu -keep --keep-dir k"), ElementsAre("-c a.cu -keep --keep-dir k"));
  EXPECT_EQ(steps_of("-c a.cu -keep --keep-dir k").at(0).kept, "k");
  EXPECT_EQ(steps_of("-c a.cu", "--save-temps").at(0).kept, ".");
  EXPECT_THAT(runs_of("-c a.cu --keep-dir k -objtemp"),
              ElementsAre("-c a.cu " + keep + " -Xcompiler -fdebug-prefix-map=/t=."));
}

TEST(LauncherPlan, NvccReadsItsVariablesItself) {
  EXPECT_THAT(runs_of("-c a.c", "-DX -O2"), ElementsAre("-c a.c"));
  EXPECT_THAT(runs_of("-c a.cu", "-G"), IsEmpty());
  EXPECT_THAT(runs_of("a.cu", "-o app"), IsEmpty());
  EXPECT_THAT(runs_of("-c a.cu", "-DX=\"a b\""), IsEmpty());
}

TEST(LauncherPlan, OptionsFileIsSpeltOutOnlyIfAStepNeedsAPartOfIt) {
  const test::TempDir dir;
  const std::string flags = dir.write("flags", "-DX\r\n-I\"a b\"");
  const std::string all = dir.write("all", "a.c -o app -optf " + flags);
  EXPECT_THAT(
      runs_of("--options-file " + all),
      ElementsAre("-c -optf " + flags + " -o /t/a.o a.c", quiet + " /t/a.o -o app -optf " + flags));
  EXPECT_THAT(described({"-optf", all}).options,
              ElementsAre("--define-macro=X", "--include-path=/w/a b"));
  const std::string endless = dir.write("endless", "-optf " + (dir.path() / "endless").native());
  EXPECT_THAT(runs_of("-c a.cu -optf " + endless), IsEmpty());
}

// Each result is what `nvcc --dryrun` shows.
TEST(LauncherWords, QuotesAndBackslashesAreNvccs) {
  const test::TempDir dir;
  const std::string file =
      dir.write("f", R"(-DA="x y" -DB=\"s\" -DC=\\\"s\\\" -DD=a\\,b -DE="a,b" -DF="\\"s\\"")");
  EXPECT_THAT(described({"-optf", file}).options,
              ElementsAre("--define-macro=A=x y", "--define-macro=B=s", "--define-macro=C=\"s\"",
                          "--define-macro=D=a,b", "--define-macro=E=a", "--define-macro=b",
                          "--define-macro=F=\"s\""));
  EXPECT_THAT(split_list(R"(A=1,B=a\,b,C="x,y",D=a\\b)"),
              ElementsAre("A=1", "B=a,b", "C=\"x,y\"", "D=a\\b"));
}

TEST(LauncherDescription, OptionsAreLongSingleAndInOrder) {
  const NvccCompile compile = described({"-c",
                                         "a.cu",
                                         "-o",
                                         "a.o",
                                         "-DN=4,M",
                                         "-use_fast_math",
                                         "-Xptxas",
                                         "-O2 -v,-w",
                                         "-arch=sm_90",
                                         "-Iinc,/usr/x/",
                                         "-isystem=../s",
                                         "-std",
                                         "c++17",
                                         "-MD",
                                         "-x",
                                         "cu",
                                         "-include",
                                         "cstdio",
                                         "-ccbin",
                                         "g++",
                                         "-O3",
                                         "-fPIC",
                                         "-keep"},
                                        "-forward-unknown-to-host-compiler", "-lineinfo");
  EXPECT_EQ(compile.path, "/w/a.cu");
  EXPECT_THAT(compile.options,
              ElementsAre("--forward-unknown-to-host-compiler", "--define-macro=N=4",
                          "--define-macro=M", "--use_fast_math", "--ptxas-options=-O2",
                          "--ptxas-options=-v", "--ptxas-options=-w", "--include-path=/w/inc",
                          "--include-path=/usr/x", "--system-include=/w/../s", "--std=c++17",
                          "--pre-include=cstdio", "--compiler-bindir=g++", "--optimize=3",
                          "--compiler-options=-fPIC", "--generate-line-info"));
}

TEST(LauncherPtx, TakesOnlyThisBuildsFilesOfThisSource) {
  const test::TempDir dir;
  dir.write("a.compute_70.ptx", "\n.target sm_70\n");
  const KeptPtx kept(dir.path());
  EXPECT_ANY_THROW(static_cast<void>(kept.read("d/a.cu")));
  dir.write("a.compute_90a.ptx", "\n.target sm_90a\n");
  dir.write("a.compute_80.ptx", "\n.target sm_80, debug\n");
  dir.write("a.b.ptx", "\n.target sm_75\n");
  const auto found = kept.read("d/a.cu");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].arch, "compute_80");
  EXPECT_EQ(found[1].arch, "compute_90a");
  EXPECT_EQ(found[1].text, "\n.target sm_90a\n");
  EXPECT_EQ(kept.read("a.b.cu").at(0).arch, "compute_75");
}

}  // namespace
}  // namespace hone::launcher

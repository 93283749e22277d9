#include "programs/steps.hpp"

namespace hone::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Unedited = StepsTest;

TEST_F(Unedited, TrainingRunGivesTheNextRunItsWinnerFromTheFirstLaunch) {
  const Exit training = tune();
  EXPECT_EQ(training.out, plain_output);
  EXPECT_EQ(launched.size(), 40U);

  const Exit next = steps({"plain", "40"});
  EXPECT_EQ(next.out, plain_output);
  EXPECT_EQ(by_variants(), 40U);
  EXPECT_EQ(trials, 0);
  EXPECT_THAT(next.err, HasSubstr("2.00x baseline"));
  EXPECT_EQ(std::ranges::count(next.err, '\n'), 2) << next.err;
  EXPECT_EQ(stats()["launches"], 80);
  EXPECT_NEAR(stats()["speedup"].get<double>(), 2, 1e-3);
}

TEST_F(Unedited, WinnerThatIsFasterOnlyInTrialsIsDroppedForGood) {
  set_speed("worker", "0.5");
  EXPECT_EQ(tune().out, plain_output);
  EXPECT_EQ(launched.back(), own_code);
  EXPECT_THAT(steps({"plain", "40"}).err, Not(HasSubstr("2.00x")));
  EXPECT_EQ(by_variants(), 0U);
  EXPECT_THAT(stats()["reason"].get<std::string>(), HasSubstr("not faster inside the application"));
  steps({"plain", "40"}, {{"HONE_MODE", "require"}});
  EXPECT_EQ(by_variants(), 0U);
}

TEST_F(Unedited, WinnerThatIsSlowerOnLaterDataIsDroppedAndCreditedNoMore) {
  tune();
  set_speed("", "2");
  EXPECT_EQ(steps({"plain", "5000"}).out, plain_output);
  EXPECT_LT(by_variants(), 250U);
  EXPECT_LT(stats()["saved_seconds"].get<double>(), 0.05);
  EXPECT_THAT(stats()["reason"].get<std::string>(), HasSubstr("not faster inside the application"));
  steps({"plain", "40"});
  EXPECT_EQ(by_variants(), 0U);
}

TEST_F(Unedited, StatsLeaveOutTheSizeClassThatOtherSettingsHaveReplaced) {
  steps({"plain", "100"});
  steps({"plain", "7"}, {{"HONE_PRECISION", "1e-5"}});
  EXPECT_EQ(stats()["launches"], 7);
  steps({"plain", "1"});
  EXPECT_EQ(stats()["launches"], 101);
}

TEST_F(Unedited, GainThatIsReportedIsTheOneSeenInTheProgram) {
  rules += "; divide: !worker code!=" + own_code + " -> time*1.6";
  tune();
  EXPECT_THAT(steps({"plain", "1"}).err, HasSubstr("1.25x baseline"));
  EXPECT_THAT(run({"hone", "cache", "list"}), prints("1.25x"));
}

TEST_F(Unedited, VariantThatIsWrongOrFaultsNeverRuns) {
  for (const char* effect : {"error=1e-3", "trap"}) {
    set_speed("", std::string("0.5 ") + effect);
    EXPECT_EQ(steps({"plain", "5"}, {{"HONE_MODE", "retune"}}).out, plain_output);
    EXPECT_GT(trials, 0);
    EXPECT_EQ(by_variants(), 0U) << effect;
  }
}

TEST_F(Unedited, FoldedWinnerRunsOnlyForItsOwnValue) {
  flags = "-rest=baseline -fold=auto";
  tune();
  steps({"counter", "14"}, {{"HONE_MODE", "cached"}});
  EXPECT_EQ(by_variants(), 2U);
  EXPECT_NE(launched.at(7), own_code);
}

TEST_F(Unedited, EachOfAKernelsWinnersHasItsLogLineAndItsOwnGain) {
  flags = "-rest=baseline -fold=auto";
  set_speed("", "0.25");
  tune();
  set_speed("", "0.5");
  const std::string second = tune("fewer").err;
  EXPECT_THAT(second, HasSubstr("while n=250, in trials"));
  EXPECT_THAT(second, ContainsRegex("2.00x baseline[^\n]*while n=250 \\|"));

  const std::string later = steps({"fewer", "1"}, {{"HONE_MODE", "cached"}}).err;
  EXPECT_THAT(later, ContainsRegex("4.00x baseline[^\n]*while n=256"));
  EXPECT_THAT(later, ContainsRegex("2.00x baseline[^\n]*while n=250"));
}

TEST_F(Unedited, WinnerWithAFoldedGridRunsOnlyInThatGrid) {
  flags = "-rest=baseline -fold-shape=all";
  tune();
  steps({"two-grids", "14"}, {{"HONE_MODE", "cached"}});
  EXPECT_EQ(launched.at(12), launched.at(0));
  EXPECT_EQ(std::ranges::count(launched, launched.at(0)), 7);
}

TEST_F(Unedited, LibraryAtTheAddressesOfAClosedOneDoesNotGetItsWinner) {
  const auto plugin = [&](const std::string& option) {
    return build(source_path("tests/programs/sources/steps.cu"),
                 {"-shared", "-Xcompiler=-fPIC", "-Xlinker=-Ttext-segment=0x200000000000", option});
  };
  dir.write("host.c", R"(#include <dlfcn.h>
    int main(int count, char** paths) {
      int (*entries[2])(int, char**);
      for (int i = 0; i < 2; ++i) {
        void* plugin = dlopen(paths[i + 1], RTLD_NOW);
        entries[i] = (int (*)(int, char**))dlsym(plugin, "main");
        entries[i](3, (char*[]){"", "plain", "20"});
        dlclose(plugin);
      }
      return entries[0] != entries[1];
    })");
  ASSERT_EQ(run({"gcc", "host.c", "-ldl", "-o", "host"}).status, 0);
  program = dir.path() / "host";
  flags = "-rest=baseline -dlcm=cg";
  const Exit exit =
      steps({plugin("-prec-div=true"), plugin("-prec-div=false")}, {{"HONE_MODE", "tune"}});
  ASSERT_EQ(exit.status, 0) << "the two were not loaded at one address\n" << exit.err;
  ASSERT_EQ(launched.size(), 40U);
  EXPECT_NE(launched.front(), own_code);
  EXPECT_EQ(std::ranges::count(launched, launched.front()), 20);
}

TEST_F(Unedited, ThreadsAreRegroupedInLaunchesButNotInGraphs) {
  flags = "-rest=baseline -remap=auto";
  rules = "divide: block=128 -> time*0.5";
  EXPECT_EQ(tune().out, plain_output);
  EXPECT_THAT(stats()["flags"].get<std::string>(), testing::HasSubstr("-remap=128"));
  EXPECT_EQ(steps({"plain", "9"}, {{"HONE_MODE", "cached"}}).out, plain_output);
  EXPECT_EQ(by_variants(), 9U);
  steps({"graph", "9"}, {{"HONE_MODE", "cached"}});
  EXPECT_EQ(by_variants(), 0U);
}

TEST_F(Unedited, WinnerThatOnlyOverlapsIsTimedWithTheLaunchBeforeIt) {
  flags = "-rest=baseline -overlap=auto";
  rules = "divide: -> time=10; divide: overlap -> time=8";
  EXPECT_EQ(steps({"plain", "200"}, {{"HONE_MODE", "tune"}}).out, plain_output);
  EXPECT_NEAR(stats()["speedup"].get<double>(), 1.25, 1e-3);
  EXPECT_NEAR(stats()["gpu_seconds"].get<double>(), 0.002, 1e-4);
  steps({"plain", "9"});
  EXPECT_EQ(by_variants(), 9U);
}

TEST_F(Unedited, OverlapThatGainsNothingInTheProgramIsDropped) {
  flags = "-rest=baseline -overlap=auto";
  rules = "divide: -> time=10; divide: worker overlap -> time=8";
  steps({"plain", "200"}, {{"HONE_MODE", "tune"}});
  EXPECT_THAT(stats()["reason"].get<std::string>(), HasSubstr("not faster inside the application"));
}

TEST_F(Unedited, KernelThatUsesALittlePinnedMemoryIsTuned) {
  const Exit exit = tune("pinned");
  EXPECT_EQ(exit.out, plain_output);
  EXPECT_NE(launched.back(), own_code) << exit.err;
}

TEST_F(Unedited, PinTakesEffectAtOnceInModeAuto) {
  flags = "divide: -rest=baseline -dlcm=cg";
  set_speed("", "3");
  // The second context comes after the first one's compile, which the run could not have afforded.
  EXPECT_EQ(steps({"reset", "20"}, {{"STANDIN_CLOCK_STEP", "2000"}}).out,
            plain_output + plain_output);
  EXPECT_EQ(by_variants(), 40U);
  EXPECT_EQ(trials, 0);
}

TEST_F(Unedited, ExportServesAMachineWithNoCompilerAndAMissEndsTheProgram) {
  tune();
  ASSERT_EQ(run({"hone", "cache", "export", "choices"}).status, 0);
  Variables elsewhere{{"HONE_CACHE_DIR", dir.path() / "other"},
                      {"HONE_MODE", "require"},
                      {"HONE_WORKER", "/nonexistent"}};
  EXPECT_THAT(steps({"plain", "3"}, elsewhere), fails(1, "divide"));
  EXPECT_TRUE(launched.empty());
  ASSERT_EQ(run({"hone", "cache", "import", "choices"}, elsewhere).status, 0);
  EXPECT_EQ(steps({"plain", "3"}, elsewhere).out, plain_output);
  EXPECT_EQ(by_variants(), 3U);
}

TEST_F(Unedited, EditToHostCodeKeepsTheChoice) {
  tune();
  program = build(source_path("tests/programs/sources/steps.cu"), {"-DGREETING=\"hello\""});
  EXPECT_THAT(steps({"plain", "40"}), prints("hello"));
  EXPECT_EQ(trials, 0);
  EXPECT_NE(launched.back(), own_code);
}

TEST_F(Unedited, ErrorsGraphsResetsAndForksAreAsInThePlainProgram) {
  tune();
  for (const char* scene : {"refused", "graph", "reset", "fork"}) {
    const std::string expected = steps({scene, "10"}, {{"HONE_MODE", "off"}}).out;
    const std::size_t launches = launched.size();
    const Exit exit = steps({scene, "10"});
    EXPECT_EQ(exit.out, expected) << scene;
    EXPECT_EQ(by_variants(), launches) << scene;
    EXPECT_EQ(exit.err.find("hone stats"), exit.err.rfind("hone stats")) << exit.err;
  }
}

TEST_F(Unedited, WinnerRunsOnEachGpuOfItsModelAndOnNoOther) {
  tune();
  // Device 1 is of another model.
  const Exit exit = steps({"gpus", "10"}, {{"STANDIN_DEVICES", "3"}});
  EXPECT_EQ(exit.out, plain_output + plain_output + plain_output + plain_output);
  ASSERT_EQ(launched.size(), 40U);
  EXPECT_EQ(by_variants(), 30U);
  EXPECT_EQ(std::count(launched.begin() + 10, launched.begin() + 20, own_code), 10);
}

TEST_F(Unedited, LaunchInClustersGetsNoVariantThoughItsKernelHasOne) {
  program = build(dir.write("clusters.cu", R"(
    __global__ void divide(float* out, const float* a, const float* b, int n) {
      out[n] = a[n] / b[n];
    }
    int main() {
      float* x;
      cudaMalloc(&x, 512);
      cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
      cluster.val.clusterDim = {2, 1, 1};
      const cudaLaunchConfig_t launch{2, 32, 0, nullptr, &cluster, 1};
      divide<<<2, 32>>>(x, x, x, 64);
      cudaLaunchKernelEx(&launch, divide, x, x, x, 64);
    })"));
  steps({}, {{"HONE_MODE", "off"}});
  own_code = launched.at(0);
  flags = "-rest=baseline -dlcm=cg";
  const Exit pinned = steps({}, {{"HONE_MODE", "tune"}});
  EXPECT_THAT(launched, ElementsAre(Not(own_code), own_code)) << pinned.err;
}

TEST_F(Unedited, TemplateThatTwoFilesCompileIsTunedOnlyIfTheyAgree) {
  flags = "-rest=baseline -dlcm=cg";
  const auto source = [](const std::string& factor, const std::string& host_code) {
    return "template <class T> __global__ void divide(T* out, const T* a, const T* b, int n) {\n"
           "  out[n] = " +
           factor + " * a[n] / b[n];\n}\n" + host_code;
  };
  const std::string first = dir.write("first.cu", source("5", R"(
    void second(float*);
    int main() { float* x; cudaMalloc(&x, 512); divide<<<1, 32>>>(x, x, x, 32); second(x); })"));
  for (const std::string factor : {"5", "3"}) {
    const std::string second =
        dir.write("times" + factor + ".cu",
                  source(factor, "void second(float* x) { divide<<<1, 32>>>(x, x, x, 32); }"));
    program = build(first, {second, "-static-global-template-stub=false"});
    steps({}, {{"HONE_MODE", "off"}});
    own_code = launched.at(0);
    const Exit pinned = steps({}, {{"HONE_MODE", "tune"}});
    ASSERT_EQ(launched.size(), 2U);
    EXPECT_EQ(by_variants(), factor == "5" ? 2U : 0U) << pinned.err;
  }
}

TEST_F(Unedited, BadSettingOrBrokenInstallationLeavesThePlainProgram) {
  const Exit misspelt = steps({"plain", "3"}, {{"HONE_BUDGET", "soon"}});
  EXPECT_EQ(misspelt.out, plain_output);
  EXPECT_THAT(misspelt.err, HasSubstr("the program runs untuned: HONE_BUDGET"));
  const Exit broken = steps({"plain", "3"}, {{"HONE_MODE", "tune"}, {"HONE_WORKER", "/none"}});
  EXPECT_EQ(broken.out, plain_output);
  EXPECT_THAT(broken.err, HasSubstr("the baseline runs"));
}

}  // namespace
}  // namespace hone::test

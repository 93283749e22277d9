#include <cmath>
#include <filesystem>

#include "cli/sample_usage.hpp"
#include "cli/stored.hpp"
#include "support/text.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/stats/names.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class StatsCommand : public StoredTest {
 protected:
  [[nodiscard]] Json programs(const std::string& words = "") const {
    return hone("stats --json " + words).json().at("programs");
  }

  [[nodiscard]] std::vector<std::string> paths(const std::string& words) const {
    std::vector<std::string> found;
    for (const Json& program : programs(words)) {
      found.push_back(program.at("path"));
    }
    return found;
  }
};

TEST_F(StatsCommand, NoRecordsIsNoFailureAndSaysHowToGetSome) {
  EXPECT_THAT(hone("stats"), AllOf(prints("hone nvcc"), prints("HONE_MODE=auto")));
  EXPECT_THAT(hone("stats --json"), prints("{\"schema\":1,\"programs\":[]}\n"));
  EXPECT_THAT(hone("stats app"), AllOf(fails(1, "no program 'app'"), fails(1, "hone nvcc")));
}

TEST_F(StatsCommand, KernelsComeByGpuTimeAndEqualReasonsOnce) {
  keep_program(solver_usage());
  EXPECT_EQ(hone("stats").out, R"(/opt/solver
3 runs on GPU A, the last at 2023-11-14 22:13 UTC
20.00 s of GPU time, 2.00 s spent on tuning, 6.00 s saved

share  GPU s  launches  tuning s  saved s  speed-up  tolerance  kernel
60.0%  12.00       100      1.00     6.00     1.50x      1.25x  flux
25.0%   5.00       100      1.00     0.00         -          -  update [1]
10.0%   2.00       100      0.00     0.00         -          -  pack [2]
 5.0%   1.00       100      0.00     0.00         -          -  halo [2]

[1] A winner has not been compared with the baseline in the program.
[2] The baseline runs: it uses textures.

'tolerance' is the further speed-up that trials found for a tolerance in HONE_PRECISION.
)");
}

TEST_F(StatsCommand, JsonHasEveryFigure) {
  keep_program(solver_usage());
  Json program = programs().at(0);
  EXPECT_EQ(program.at("kernels").at(1).at("speedup"), nullptr);
  EXPECT_EQ(program.at("kernels").at(2).at("size_classes").at(0).at("reason"), "it uses textures");
  program["kernels"] = program.at("kernels").at(0);
  EXPECT_EQ(program, Json::parse(R"({
    "path": "/opt/solver", "runs": 3, "last_run": 1700000000, "launches": 400, "gpu_seconds": 20,
    "tuning_seconds": 2, "saved_seconds": 6, "kernels": {
      "kernel": "flux", "source": "/src/app.cu", "device": "GPU A", "launches": 100,
      "gpu_seconds": 12, "tuning_seconds": 1, "saved_seconds": 6, "share": 0.6, "speedup": 1.5,
      "with_tolerance": 1.25, "size_classes": [{
        "id": "3fa9", "problem": "2^20 threads", "flags": "-maxrregcount=64", "reason": "",
        "launches": 100, "gpu_seconds": 12, "tuning_seconds": 1, "saved_seconds": 6, "share": 0.6,
        "speedup": 1.5, "with_tolerance": 1.25}]}})"));
}

TEST_F(StatsCommand, SizeClassesShareARowAndCountByTheirTime) {
  KernelUsage small = untuned_usage("wave", 2);
  small.problem = "2^8 threads";
  small.with_tolerance = 2;
  keep_program(program_usage("/opt/app", {small, tuned_usage("wave", 3, 2)}));
  // The baseline would take 2 + 6 s, the winner takes 2 + 3 s, and a tolerance would give 1 + 3 s.
  EXPECT_THAT(hone("stats").out,
              ContainsRegex("100.0% +5.000 +200 +1.000 +3.000 +1.60x +1.25x +wave .2 sizes. .1."));
  EXPECT_THAT(hone("stats --all").out,
              ContainsRegex("wave\n +60.0%.* 2.00x +- +2.20 threads: -maxrregcount=64\n"
                            " +40.0%.* - +2.00x +2.8 threads .1.\n"));
}

TEST_F(StatsCommand, DroppedWinnerLeavesNoSpeedUp) {
  KernelUsage dropped = untuned_usage("wave", 1, "its winner was not faster");
  dropped.speed_up = 1.01;
  keep_program(program_usage("/opt/app", {dropped}));
  EXPECT_THAT(hone("stats --all").out, AllOf(HasSubstr("not faster"), Not(HasSubstr("1.01x"))));
}

TEST_F(StatsCommand, NegligibleKernelsAreSummedInOneRow) {
  ProgramUsage usage = program_usage("/opt/app", {});
  for (int i = 0; i < 106; ++i) {
    usage.kernels.push_back(untuned_usage(cat('k', i), i < 6 ? 15 : 0.1, cat("reason ", i / 6)));
  }
  keep_program(usage);
  EXPECT_THAT(hone("stats").out,
              AllOf(ContainsRegex("k5 .1.\n10.0% +10.0+ +10000 .* 100 more kernels .2,3,4.\n"),
                    Not(HasSubstr("reason 4"))));
  EXPECT_THAT(hone("stats --all"), AllOf(prints("k105\n"), prints("reason 17")));
  EXPECT_EQ(programs().at(0).at("kernels").size(), 106U);
}

TEST_F(StatsCommand, EachModelOfGpuHasItsOwnRow) {
  KernelUsage other = untuned_usage("wave", 1);
  other.device = "GPU B";
  keep_program(program_usage("/opt/app", {tuned_usage("wave", 3, 2), other}));
  EXPECT_THAT(hone("stats"), AllOf(prints("runs on GPU A and GPU B"), prints("x  wave on GPU A\n"),
                                   prints("-  wave on GPU B [1]\n")));
}

TEST_F(StatsCommand, ProgramsComeLatestFirstAndArePickedByPathOrName) {
  const std::string here = canonical(dir.path()) / "app";
  keep_program({.path = "/opt/app", .runs = 1, .last_run = 10});
  keep_program({.path = "/opt/solver", .runs = 1, .last_run = 30});
  keep_program({.path = here, .runs = 1, .last_run = 20});
  EXPECT_THAT(paths(""), ElementsAre("/opt/solver", here, "/opt/app"));
  EXPECT_THAT(paths("app"), ElementsAre(here, "/opt/app"));
  EXPECT_THAT(paths("./app"), ElementsAre(here));
  EXPECT_THAT(paths("/opt/app"), ElementsAre("/opt/app"));
  dir.write("app", "");
  std::filesystem::create_symlink("app", dir.path() / "link");
  EXPECT_THAT(paths("link"), ElementsAre(here));
  EXPECT_THAT(hone("stats solver"), prints("No launch was recorded"));
  EXPECT_THAT(hone("stats solv"), fails(1, "no program 'solv'. It has:\n  /opt/solver\n  " + here));
}

TEST_F(StatsCommand, FiguresThatMakeNoSenseCountAsNone) {
  keep_program(program_usage("/opt/app", {tuned_usage("a", NAN, INFINITY), tuned_usage("b", -1, 0),
                                          untuned_usage("c", 1e-6)}));
  EXPECT_THAT(hone("stats").out, AllOf(ContainsRegex("100.0% +<0.001 .* c "), Not(HasSubstr("nan")),
                                       Not(HasSubstr("inf")), Not(HasSubstr("0x"))));
}

TEST_F(StatsCommand, UsersTextCannotDriveTheTerminal) {
  keep_program(usage_with_text("a\x1b[2J\n\xff"));
  for (const std::string& text :
       {hone("stats").out, hone("stats --all").out, hone("stats x").err}) {
    EXPECT_THAT(text, AllOf(HasSubstr("/opt/a␛[2J␊�"), Not(HasSubstr("[2J\n"))));
    EXPECT_EQ(cli::reporting::readable(text), text);
  }
  EXPECT_EQ(programs().at(0).at("kernels").at(0).at("kernel"), "a\x1b[2J\n�");
}

TEST_F(StatsCommand, LongNameIsShortInTextAndWholeInJson) {
  const std::string name = cat("thrust::cuda_cub::agent<", std::string(3000, 'T'), ", my::saxpy>");
  keep_program(program_usage("/opt/app", {untuned_usage(name, 1)}));
  EXPECT_THAT(hone("stats").out, ContainsRegex(" agent<T{17}…T{16}, saxpy> "));
  EXPECT_EQ(programs().at(0).at("kernels").at(0).at("kernel"), name);
}

TEST(KernelNames, LoseScopesOnlyIfLongAndNeverHalfACharacter) {
  EXPECT_EQ(cli::short_name("ns::wave<float, 4>"), "ns::wave<float, 4>");
  EXPECT_EQ(cli::short_name("library::detail::version_200::each<app::step()::{lambda()#1}>"),
            "each<step()::{lambda()#1}>");
  for (std::string name = "k"; name.size() < 60; name += "€") {
    EXPECT_THAT(cli::reporting::readable(cli::short_name(name + "x")), Not(HasSubstr("�")));
  }
}

TEST(KernelNames, EqualOnesAreToldApart) {
  const std::string half(40, 'x');
  const std::vector<std::string> names =
      cli::distinct_names({{.kernel = "fill", .source = "/src/a.cu"},
                           {.kernel = "fill", .source = "/src/b.cu"},
                           {.kernel = cat(half, 1, half)},
                           {.kernel = cat(half, 2, half)}});
  EXPECT_THAT(names, ElementsAre("fill in a.cu", "fill in b.cu", names.at(2), names.at(2) + " #2"));
}

}  // namespace
}  // namespace hone::test

#include "cli/fixture.hpp"
#include "hone/version.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using Usage = CommandTest;

TEST_F(Usage, VersionIsTheLibrarys) {
  EXPECT_THAT(hone("--version"), prints(std::string("hone ") + version() + "\n"));
}

TEST_F(Usage, NoSubcommandPrintsHelp) {
  EXPECT_THAT(hone(""), AllOf(prints("inspect"), prints("doctor"), prints("Examples:")));
  EXPECT_THAT(hone("cache"), prints("Usage: hone cache"));
}

TEST_F(Usage, EveryCommandsHelpHasExamples) {
  for (const std::string command :
       {"inspect", "tune", "doctor", "cache", "cache list", "cache show", "cache clear", "stats"}) {
    EXPECT_THAT(hone(command + " --help"), prints("Examples:\n  hone " + command));
  }
}

TEST_F(Usage, WrongUsageIsStatusTwoAndComesBeforeTheFileIsRead) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tuen", "'tuen' is not a command; hone has inspect, tune"},
      {"cache purge", "hone cache has list, show, clear, export and import"},
      {"doctor --fix", "does not take --fix"},
      {"doctor -- now", "does not take now"},
      {"tune a.cu", "KERNEL is required"},
      {"inspect a.cu k --arch ampere", "sm_90 or 90, not 'ampere'"},
      {"inspect a.cu k --block 64,32", "at most 1024 threads"},
      {"tune a.cu k", "either --threads"},
      {"tune a.cu k --grid 4", "both --grid and --block"},
      {"tune a.cu k --threads 4 --grid 4 --block 4", "either --threads"},
      {"tune a.cu k --threads 0", "--threads takes at least 1"},
      {"tune a.cu k --threads 4 --threads 8", "--threads"},
      {"tune a.cu k --threads 4 --block-limits 64", "takes 2 integers"},
      {"tune a.cu k --threads 4 --block-limits 64,32", "the lower first"},
      {"tune a.cu k --grid 4 --block 4 --block-limits 32,64", "goes with --threads"},
      {"tune a.cu k --threads 4 --key 1,2,3,4,5", "1 to 4 integers"},
      {"tune a.cu k --threads 4 --shared-bytes -1", "at least 0"},
      {"tune a.cu k --threads 1,2,3,4", "1 to 3 sizes"},
      {"tune a.cu k --threads 2^32,2^32", "2^63 or more"},
      {"tune a.cu k --threads 4 --shared-bytes 1,2", "one size"},
      {"tune a.cu k --grid 4 --block 4 --grid-stride", "--grid-stride goes with --threads"},
      {"tune a.cu k --threads 4,4 --grid-stride", "in one dimension"},
      {"tune a.cu k --threads 4 --param TILE", "NAME=V1,V2"},
      {"tune a.cu k --threads 4*N --param M=1", "--threads, column 3: 'N' is an unknown name"},
      {"tune a.cu k --threads 4/N --param N=1,8", "4/N is 0 with N=8"},
      {"tune a.cu k --threads 4 --param N=1,0 --constraint 4%N==0", "division by zero with N=0"},
      {"tune a.cu k --threads 4 --budget soon", "--budget"},
      {"tune a.cu k --threads 4 --precision high", "--precision"},
  };
  for (const auto& [words, message] : cases) {
    const Exit exit = hone(words);
    EXPECT_THAT(exit, fails(2, message)) << words;
    EXPECT_EQ(exit.out, "") << words;
  }
}

TEST_F(Usage, AnErrorIsJsonOnRequestAndStillOnStderr) {
  const Exit usage = hone("inspect --json");
  EXPECT_THAT(usage, fails(2, "FILE is required"));
  EXPECT_THAT(usage.json().value("error", ""), HasSubstr("FILE is required"));

  const Exit missing = hone("inspect 'not-utf8-\xff.cu' k --json");
  EXPECT_THAT(missing, fails(1, "not-utf8-"));
  EXPECT_THAT(missing.json().value("error", ""), HasSubstr("not-utf8-"));
}

TEST_F(Usage, ABadVariableIsAFailureThatNamesIt) {
  const ScopedVariable mode("HONE_MODE", "fast");
  EXPECT_THAT(hone("cache list"), fails(1, "HONE_MODE"));
}

TEST_F(Usage, OutputThatCannotBeWrittenIsAFailure) {
  EXPECT_THAT(hone("--version >/dev/full"), fails(1, "cannot write"));
}

}  // namespace
}  // namespace hone::test

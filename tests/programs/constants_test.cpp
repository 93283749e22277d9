#include <sstream>

#include "launcher/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class ConstantsOfAProgram : public ProgramTest {
 protected:
  /// For each step, 'f' if it has run the same code as the first, which has the constant folded.
  /// The stand-in cannot follow a variant to the program's variables, so StateOfAProgram compares
  /// the results, on a GPU.
  std::string folded_in(std::vector<std::string> steps) {
    const std::filesystem::path log = dir.path() / "launches";
    remove(log);
    steps.insert(steps.begin(), build(source_path("tests/programs/sources/periods.cu")));
    const Exit exit = run_program(steps, {{"HONE_FLAGS", "-rest=baseline -fold=period"},
                                          {"HONE_MODE", "tune"},
                                          {"STANDIN_LAUNCH_LOG", log}});
    EXPECT_THAT(exit.err, HasSubstr("while period=7"));
    std::string marks;
    std::string first;
    std::istringstream lines(read_text(log));
    for (std::string line; std::getline(lines, line);) {
      if (line.find("process=hone-worker") == std::string::npos) {
        const std::string code = line.substr(line.rfind('='));
        first = first.empty() ? code : first;
        marks += code == first ? 'f' : '-';
      }
    }
    return marks;
  }
};

TEST_F(ConstantsOfAProgram, WinnerRunsWhileItsValueIsTheLastThatWasCopied) {
  EXPECT_EQ(folded_in({"s7", "s7", "a9", "a7", "d7", "s7"}), "ff-f-f");
}

TEST_F(ConstantsOfAProgram, ValueThatWasOverwrittenUnseenGetsNoTrial) {
  const std::string program = build(source_path("tests/programs/sources/periods.cu"));
  const auto log_of = [&](const std::string& step) {
    return run_program({program, step}, {{"HONE_FLAGS", "-rest=baseline -fold=auto"},
                                         {"HONE_MODE", "retune"},
                                         {"HONE_LOG", "debug"}})
        .err;
  };
  const auto refusal = HasSubstr("period has been changed by a write that hone did not see");
  EXPECT_THAT(log_of("s7"), AllOf(HasSubstr(",period"), Not(refusal)));
  EXPECT_THAT(log_of("o7"), refusal);
}

}  // namespace
}  // namespace hone::test

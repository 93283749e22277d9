#include <stdexcept>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::StartsWith;

class Configured : public LaunchTest {
 protected:
  /// Also checks that the launch had its effect.
  Report launch(const KernelOptions& options = {}) {
    const Buffer<float> data(ramp(n));
    const Kernel increment = kernel("increment", options);
    increment.launch(threads(n), data, n);
    EXPECT_EQ(data.read(), ramp(n, 2));
    return increment.tune(threads(n), data, n);
  }
};

TEST_F(Configured, VariablePinsBeatTheCodeAndTheRestIsSearched) {
  const ScopedVariable flags("HONE_FLAGS", "--ftz=true -maxrregcount 64");
  const Report report = launch({.flags = "-ftz=false"});
  EXPECT_EQ(report.timed, 6);
  EXPECT_THAT(
      report.trials,
      Each(Field(&Trial::flags, AllOf(HasSubstr("-ftz=true"), HasSubstr("-maxrregcount=64")))));
}

TEST_F(Configured, PatternReachesOnlyItsKernelAndWarnsIfItHasNone) {
  const ScopedVariable flags("HONE_FLAGS", "incr*: -block=64; wave: -block=128");
  const Report report = launch();
  EXPECT_EQ(report.outcome, Outcome::pinned);
  EXPECT_EQ(report.winner.block, Dim(64));
  drop_service();
  EXPECT_THAT(messages(LogLevel::warning),
              ElementsAre("HONE_FLAGS: the pattern 'wave' matched none of increment"));
}

TEST_F(Configured, PastedTailGivesTheSameCodeAndBlock) {
  const ScopedVariable rules("STANDIN_RULES",
                             "increment: ftz -> time*0.5; increment: block=64 -> time*0.5");
  settings.flags = search_only({"ftz", "block"});
  const Report tuned = launch();
  const std::string line = messages(LogLevel::info).at(0);

  restart();
  settings.flags.clear();
  settings.cache_dirs = {directory.path() / "empty"};
  const ScopedVariable flags("HONE_FLAGS", line.substr(line.rfind(" | ") + 3));
  const Report pasted = launch();
  EXPECT_EQ(pasted.outcome, Outcome::pinned);
  EXPECT_EQ(pasted.winner.code, tuned.winner.code);
  EXPECT_EQ(pasted.winner.block, tuned.winner.block);
}

TEST_F(Configured, DefaultLevelLogsOneLineForAChoice) {
  launch();
  ASSERT_EQ(log.size(), 1U);
  EXPECT_THAT(log[0].message,
              ContainsRegex("^tuned on .* \\(sm_[0-9]+\\), 2\\^10 threads: .* us, .*6 variants in "
                            ".* s \\| increment: -ftz=false .*-block=[0-9]+"));
  EXPECT_THAT(log[0].json, HasSubstr(to_json(only_choice())));
}

TEST_F(Configured, DebugLevelLogsATableOfAllTrials) {
  const ScopedVariable level("HONE_LOG", "debug");
  launch();
  EXPECT_THAT(messages(LogLevel::debug),
              Contains(AllOf(StartsWith("the trials of increment:\n"), HasSubstr("winner"),
                             HasSubstr("-block=32"), HasSubstr("-block=1024"))));
}

TEST_F(Configured, JsonGoesToTheLogFileAsOneLine) {
  settings.log_sink = nullptr;
  const std::string file = directory.path() / "log.json";
  const ScopedVariable to("HONE_LOG_FILE", file);
  const ScopedVariable format("HONE_LOG_FORMAT", "json");
  const Report report = launch({.flags = "-block=64"});
  const std::string text = read_text(file);
  EXPECT_THAT(text, AllOf(StartsWith(R"({"schema":1,)"), HasSubstr(to_json(report))));
  EXPECT_EQ(text.find('\n'), text.size() - 1);
}

TEST_F(Configured, SinkThatThrowsCostsNoLaunch) {
  settings.log_sink = [](const LogRecord& /*record*/) { throw std::runtime_error("full"); };
  EXPECT_EQ(launch({.flags = "-block=64"}).outcome, Outcome::pinned);
}

TEST_F(Configured, ProgressIsWholeOnlyInItsLastCall) {
  std::vector<std::size_t> left;
  settings.on_progress = [&](const Progress& now) { left.push_back(now.total - now.done); };
  launch();
  ASSERT_GT(left.size(), 1U);
  EXPECT_EQ(left.back(), 0U);
  left.pop_back();
  EXPECT_THAT(left, Each(::testing::Gt(0U)));
}

TEST_F(Configured, UnwritableCacheCostsOneWarningAndNoLaunch) {
  settings.cache_dirs = {directory.write("a-file", "") + "/cache"};
  EXPECT_EQ(launch().outcome, Outcome::tuned);
  EXPECT_THAT(messages(LogLevel::warning), ElementsAre(HasSubstr("a-file")));
  const Check cache = service().diagnose().back();
  EXPECT_FALSE(cache.ok);
  EXPECT_THAT(cache.advice, HasSubstr("HONE_CACHE_DIR"));
}

TEST_F(Configured, DamagedCacheCostsOnlyANewTuning) {
  launch();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(settings.cache_dirs[0])) {
    if (entry.is_regular_file()) {
      resize_file(entry.path(), entry.file_size() / 2);
    }
  }
  restart();
  EXPECT_EQ(launch().outcome, Outcome::tuned);
  restart();
  EXPECT_EQ(launch().outcome, Outcome::cached);
}

}  // namespace
}  // namespace hone::test

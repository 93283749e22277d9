#include "support/log.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "common/environment.hpp"
#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

/// What reaches stderr of one message at each of three levels.
std::string stderr_of(const Settings& settings) {
  testing::internal::CaptureStderr();
  const Log log(settings);
  log.debug("a");
  log.write(LogLevel::info, "b {} %v");
  log.warning("c");
  return testing::internal::GetCapturedStderr();
}

TEST(Log, TextGoesToStderrFromTheLevelUp) {
  EXPECT_EQ(stderr_of({}), "hone: b {} %v\nhone: warning: c\n");
  EXPECT_EQ(stderr_of({.log = LogLevel::warning}), "hone: warning: c\n");
  EXPECT_THAT(stderr_of({.log = LogLevel::debug}), testing::StartsWith("hone: debug: a\n"));
  EXPECT_EQ(stderr_of({.log = LogLevel::off}), "");
}

TEST(Log, JsonIsOneLineWhateverTheMessageHolds) {
  const TempDir directory;
  const std::string file = directory.path() / "log";
  const Log log({.log_file = file, .log_format = LogFormat::json});
  log.write(LogLevel::info, "\"a\"\n\xff", nullptr, R"({"kernel":"k"})");
  EXPECT_THAT(read_text(file), testing::StartsWith(R"({"schema":1,"time":)"));
  EXPECT_THAT(read_text(file), EndsWith(R"("level":"info","message":"\"a\"\n)"
                                        "\xef\xbf\xbd"
                                        R"(","report":{"kernel":"k"}})"
                                        "\n"));
}

TEST(Log, FileIsNamedByHostAndProcessAndAppendedTo) {
  const TempDir directory;
  const std::string file = directory.write(cat(host_name(), '-', getpid(), "-%p-%"), "earlier\n");
  EXPECT_EQ(stderr_of({.log_file = directory.path() / "%h-%p-%%p-%"}), "");
  EXPECT_THAT(read_text(file), testing::StartsWith("earlier\n"));
  EXPECT_THAT(read_text(file), EndsWith(" hone: warning: c\n"));
}

TEST(Log, FileThatCannotBeOpenedNamesTheVariable) {
  const TempDir directory;
  EXPECT_THAT([&] { return Log({.log_file = directory.path()}).enabled(LogLevel::info); },
              testing::ThrowsMessage<SettingError>(HasSubstr("HONE_LOG_FILE")));
}

TEST(Log, SourceProgramOrDataIsNotAppendedTo) {
  const TempDir directory;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"mine.cu", "int x;\n"}, {"app", "\177ELF"}, {"a", "hone export 1\n"}, {"p.json", "{\n}\n"}};
  for (const auto& [name, text] : cases) {
    const std::string link = directory.path() / (name + ".log");
    std::filesystem::create_symlink(directory.write(name, text), link);
    EXPECT_THAT([&] { Log({.log_file = link}).warning("w"); },
                testing::ThrowsMessage<SettingError>(HasSubstr("which a log would spoil")));
    EXPECT_EQ(read_text(link), text);
  }
}

TEST(Log, ItsOwnFileIsAppendedToWhateverTheName) {
  const TempDir directory;
  for (const LogFormat format : {LogFormat::text, LogFormat::json}) {
    const std::string file = directory.write("log.csv", "");
    Log({.log_file = file, .log_format = format}).warning("first");
    Log({.log_file = file, .log_format = format}).warning("second");
    EXPECT_THAT(read_text(file), testing::AllOf(HasSubstr("first"), HasSubstr("second")));
  }
}

TEST(Log, SinkTakesThePlaceOfStderr) {
  std::vector<LogRecord> records;
  EXPECT_EQ(stderr_of({.log_sink = [&](const LogRecord& line) { records.push_back(line); }}), "");
  ASSERT_EQ(records.size(), 2U);
  EXPECT_EQ(records[1].level, LogLevel::warning);
  EXPECT_EQ(records[1].message, "c");
  EXPECT_THAT(records[1].json, EndsWith(R"("level":"warning","message":"c"})"));
}

TEST(Log, SinkThatThrowsIsCalledAgain) {
  int calls = 0;
  stderr_of({.log_sink = [&](const LogRecord& /*record*/) { throw Error(cat(++calls)); }});
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace hone::test

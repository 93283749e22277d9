#include <gmock/gmock.h>

#include <sstream>

#include "hone/error.hpp"
#include "report/samples.hpp"
#include "tools/cli/report/csv.hpp"
#include "tools/cli/report/json_input.hpp"
#include "tools/cli/text.hpp"

namespace hone::test {
namespace {

using namespace cli::reporting;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.rfind(from), from.size(), to);
}

TEST(JsonInput, GivesBackTheReportThatWasWritten) {
  Report report = simple_tuning();
  report.guard = "n=4";
  report.general = report.baseline;
  report.trials.push_back(failed("-ftz=true -block=32", Status::timed_out, "slow\nµ"));
  const std::string json = to_json(report);
  EXPECT_EQ(to_json(read_json_records(json, "a").at(0).report), json);
}

TEST(JsonInput, GivesBackThePrecisionAndWhatAToleranceWouldGain) {
  const std::string json = to_json(ieee_tuning());
  const Report report = read_json_records(json, "a").at(0).report;
  EXPECT_EQ(report.tolerance, ieee);
  EXPECT_EQ(report.with_tolerance.value().time_us, 40);
  EXPECT_EQ(to_json(report), json);
}

TEST(JsonInput, TakesAToleranceWithNoPrecision) {
  for (const double tolerance : {exact, 1e-5}) {
    Report report = simple_tuning();
    report.tolerance = tolerance;
    const std::string json =
        replaced(replaced(to_json(report), R"("with_tolerance":null,)", ""),
                 cat(R"("precision":")", precision_text(tolerance), "\","), "");
    EXPECT_EQ(to_json(read_json_records(json, "a").at(0).report), to_json(report));
  }
}

TEST(JsonInput, TakesMarksUtf16AndSeveralObjects) {
  const std::string json = to_json(simple_tuning());
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : json + "\r\n") {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& bytes : {"\xef\xbb\xbf" + json + "\r\n", little, big}) {
    EXPECT_EQ(to_json(read_json_records(bytes, "a").at(0).report), json);
  }
  EXPECT_EQ(read_json_records(json + "\n" + json, "a").size(), 2U);
  EXPECT_EQ(read_json_records("[" + json + "," + json + "]", "a").size(), 2U);
}

TEST(JsonInput, NamesTheFileAndWhatIsWrongWithIt) {
  const std::string json = to_json(simple_tuning());
  const std::string no_text = "it holds zero bytes or broken UTF-16; save it as UTF-8";
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "it is empty"},
      {json.substr(0, 99), "it is not valid JSON"},
      {json + " x", "it is not valid JSON"},
      {std::string("{ \0}", 4), no_text},
      {std::string("{\0}\0", 4), no_text},
      {"\x1f\x8b", "it is compressed"},
      {std::string("\xff\xfe\0\xd8{\0", 6), no_text},
      {"\xff\xfe{", no_text},
      {"7", "it must be an object"},
      {std::string(9999, '[') + std::string(9999, ']'), "[0] must be an object"},
      {"{}", "it holds no tuning"},
      {R"({"schema":2})", "it was written by a newer hone"},
      {R"({"error":"no GPU"})", "it comes from a command that failed: no GPU"},
      {R"({"entries":[{"id":"3f"}]})", "entries[0] has no trials"},
      {R"({"kernel":"k","variants":[]})", "variants is empty"},
      {replaced(json, "\"kernel\"", "\"name\""), "kernel is missing"},
      {replaced(json, "50.0", "\"50\""), "trials[1].time_us must be a number"},
      {replaced(json, "0.5", "null"), "trials[1].occupancy is missing"},
      {replaced(json, R"("precision":"1e-05","tolerance")", R"("limit")"), "tolerance is missing"},
      {replaced(json, R"("1e-05")", R"("high")"), "precision is 'high'"},
      {replaced(json, "50.0", "-1"), "trials[1].time_us is negative"},
      {replaced(json, "\"ok\"", "\"fine\""), "trials[1].status is 'fine'"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT([&] { (void)read_json_records(one.first, "a.json"); },
                ThrowsMessage<Error>(StartsWith("a.json: " + one.second)));
  }
}

TEST(Csv, QuotesCellsAndDefusesFormulas) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"32x8", "32x8"},       {"f<a, b>", "\"f<a, b>\""}, {"a\"b", R"("a""b")"},
      {"a\r\nb", "\"a\nb\""}, {"=1+1", "'=1+1"},          {" @x", "' @x"},
      {"-ftz", "'-ftz"},      {"+A1,2", "\"'+A1,2\""},    {"-1.5", "-1.5"},
      {"\t=x", "\"'\t=x\""},  {"a;=b", "\"a;=b\""},       {"\xff", "\ufffd"},
  };
  for (const auto& [text, cell] : cases) {
    EXPECT_EQ(csv_cell(text), cell);
  }
}

TEST(Csv, HasARowForEachTrialAndAColumnForEachAxis) {
  std::ostringstream out;
  write_csv(out, {record(simple_tuning()),
                  record(tuning({timed("-DTILE=8 -block=32", 7),
                                 failed("-DTILE=9 -block=32", Status::crashed, "trap")}))});
  const std::vector<std::string> lines = cli::split(out.str(), '\n');
  ASSERT_EQ(lines.size(), 6U);
  EXPECT_THAT(lines[0], HasSubstr("tolerance,axis_ftz,axis_block,axis_DTILE,status,"));
  EXPECT_EQ(lines[2],
            ",wave,wave.cu,GPU A,sm_90,2^20 threads,tuned,1e-05,true,256,,ok,false,true,true,50,"
            "0.5,2,2e-08,32,0,0,0,0.5,256,1,1,,,wave: -ftz=true -block=256,,1e-05,false\r");
  EXPECT_THAT(lines[4], HasSubstr(",,32,9,crashed,"));
  for (std::size_t row = 1; row < 5; ++row) {
    EXPECT_EQ(cli::split(lines[row], ',').size(), cli::split(lines[0], ',').size());
  }
}

}  // namespace
}  // namespace hone::test

#include "tools/cli/output/precision.hpp"

#include "cli/stored.hpp"
#include "tools/cli/formats/t4.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

using Precision = StoredTest;

TEST_F(Precision, ShowSaysWhatAToleranceWouldGainAndHowToAskForIt) {
  keep("wave", ieee_tuning());
  EXPECT_THAT(hone("cache show wave"),
              AllOf(prints("2^20 threads, precision ieee: "), prints("Speed-up 1.25x"),
                    prints("A tolerance would give 2.50x: 40.0 us, with error 2e-07. To allow it:\n"
                           "  HONE_PRECISION=1e-5 (or --precision 1e-5)\n")));
  keep("heat");
  EXPECT_THAT(hone("cache show heat").out,
              AllOf(HasSubstr("precision 1e-5: "), Not(HasSubstr("HONE_PRECISION"))));
}

TEST_F(Precision, BaselineThatWinsIsNotCalledTheFastest) {
  Report report = ieee_tuning();
  report.winner = report.general = report.baseline;
  keep("wave", report);
  const auto says_so = prints("no variant that keeps its results is measurably faster");
  EXPECT_THAT(hone("cache show wave"), says_so);
  EXPECT_THAT(hone("report -o -"), says_so);
}

TEST_F(Precision, ListNamesItAndTheGain) {
  keep("wave", ieee_tuning());
  EXPECT_THAT(hone("cache list").out,
              AllOf(ContainsRegex("ieee +80.0 us +1.25x +2.50x at error 2e-7"),
                    HasSubstr("HONE_PRECISION")));
  const Json entry = hone("cache list --json").json().at("entries").at(0);
  EXPECT_EQ(entry.at("precision"), "ieee");
  EXPECT_EQ(entry.at("with_tolerance"), (Json{{"flags", "-ftz=true -block=128"},
                                              {"time_us", 40},
                                              {"speedup", 2.5},
                                              {"error", 2e-7},
                                              {"tolerance", 1e-5}}));
}

TEST_F(Precision, ReportCountsThemNeitherAsFailuresNorAsRivals) {
  keep("wave", ieee_tuning());
  const Json found = hone("report --json").json().at("tunings").at(0);
  EXPECT_EQ(found.at("precision"), "ieee");
  EXPECT_EQ(found.at("with_tolerance").at("speedup"), 2.5);
  EXPECT_EQ(found.at("rejections"), Json::array());
  ASSERT_EQ(found.at("axes").size(), 1U);
  EXPECT_EQ(found.at("axes").at(0).at("axis"), "-block");
  EXPECT_THAT(found.at("summary").get<std::string>(),
              AllOf(HasSubstr("2 were timed and 2 more were timed but need a tolerance."),
                    HasSubstr("A tolerance would give 2.50×"), HasSubstr("HONE_PRECISION=1e-5"),
                    Not(HasSubstr("% faster"))));
  const std::string page = text_of("hone-report.html");
  const std::size_t section = page.find("Variants that need a tolerance");
  ASSERT_NE(section, std::string::npos);
  EXPECT_THAT(page.substr(0, section),
              AllOf(HasSubstr("error (precision ieee)"), Not(HasSubstr("-ftz=true"))));
  EXPECT_THAT(page.substr(section), AllOf(HasSubstr("-ftz=true"), HasSubstr("None was rejected")));
}

TEST_F(Precision, NoOutputShowsTheNumberThatStandsForIeee) {
  Report report = ieee_tuning();
  report.trials[1].error = 1e-7;
  keep("wave", report);
  for (const char* words : {"report -o -", "report --csv -o -", "report --json", "cache list",
                            "cache show wave", "cache show wave --json"}) {
    EXPECT_THAT(hone(words).out, AllOf(HasSubstr("ieee"), Not(HasSubstr("e-30")))) << words;
  }
}

TEST_F(Precision, SideBySideEachHasItsOwn) {
  Report other = simple_tuning();
  other.device = "GPU B";
  Report report = ieee_tuning();
  report.trials[3].flags = other.winner.flags;
  dir.write("both.json", to_json(report) + to_json(other));
  const Exit exit = hone("report both.json -o -");
  EXPECT_THAT(exit, AllOf(prints("2.50× at error 2e-7"), prints(">needs a tolerance")));
  EXPECT_THAT(exit.err, HasSubstr("The precisions differ"));
}

TEST_F(Precision, CsvMarksTheVariantThatAToleranceWouldAllow) {
  keep("wave", ieee_tuning());
  EXPECT_THAT(hone("report --csv -o -"),
              AllOf(prints(",note,precision,with_tolerance\r\n"),
                    prints(",tuned,0,true,128,needs_tolerance,false,false,false,40,0.4,2.5,2e-07,"),
                    prints("-ftz=true -block=128,,ieee,true\r\n"),
                    prints("-ftz=true -block=256,,ieee,false\r\n")));
}

TEST(PrecisionInT4, VariantThatNeedsAToleranceIsOutsideTheSpace) {
  const std::string text = cli::to_t4(ieee_tuning(), {});
  const Json document = Json::parse(text);
  EXPECT_EQ(document.at("metadata").at("precision"), "ieee");
  const Json& result = document.at("results").at(2);
  EXPECT_EQ(result.at("invalidity"), "constraints");
  EXPECT_EQ(result.at("measurements").at(1),
            (Json{{"name", "time_with_tolerance"}, {"value", 0.04}, {"unit", "ms"}}));
  EXPECT_THAT(cli::read_t4(text).times_ms, ::testing::ElementsAre(0.1, 0.08));
}

TEST(PrecisionToAskFor, CoversTheError) {
  Report report = ieee_tuning();
  const std::vector<std::pair<double, std::optional<double>>> cases{
      {0, 1e-5}, {1e-5, 1e-5}, {3e-4, 1e-3}, {2, std::nullopt}};
  for (const auto& [error, tolerance] : cases) {
    report.with_tolerance->error = error;
    EXPECT_EQ(cli::tolerance_to_ask_for(report), tolerance);
  }
}

TEST(PrecisionName, ReadsBackAsItself) {
  for (const double precision : {exact, ieee, 1e-5, 1.234e-6}) {
    EXPECT_EQ(parse_precision(cli::precision_name(precision)), precision);
  }
}

}  // namespace
}  // namespace hone::test

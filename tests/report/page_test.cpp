#include "tools/cli/report/page/page.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "report/samples.hpp"
#include "support/text.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/page/scale.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::test {
namespace {

using namespace cli::reporting;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string page(const std::vector<Record>& records, bool all = false) {
  std::ostringstream out;
  write_page(out, {.records = records}, all);
  std::string text = out.str();
  for (const char* broken : {"{}", "nan", "inf%", "inf×"}) {
    EXPECT_THAT(text, Not(HasSubstr(broken)));
  }
  return text;
}

std::string page_of(Report report) { return page({record(std::move(report))}); }

Report large_tuning(int count) {
  std::vector<Trial> trials;
  for (int i = 0; i < count; ++i) {
    Trial& trial = trials.emplace_back(
        timed(cat("-a=", i % 100, " -b=", i / 100), 10 + i * 7919 % 1000, 1e-9 * (i % 97)));
    trial.resources = {16 + i % 211, i % 89};
    trial.occupancy = (1 + i % 64) / 64.0;
  }
  return tuning(std::move(trials));
}

/// With `text` in every field that can hold any.
std::string page_with(const std::string& text) {
  const std::string flag = "-D" + text + "=";
  Report report = tuning({timed(flag + "1", 9), timed(flag + text, 3, 1e-7), timed(flag + "2", 5),
                          failed(flag + "3", Status::compile_failed, text)});
  report.general = report.trials[2];
  report.kernel = report.source = report.arch = report.reason = report.guard = text;
  std::vector<Record> records(2, record(report));
  for (Record& one : records) {
    one.origin = one.id = text;
    one.notes = {text};
    one.report.device = one.report.problem = cat(text, &one - records.data());
  }
  return page(records);
}

TEST(Html, EscapesValuesButNotMarkup) {
  EXPECT_EQ(html("<a title='{}'>{}{}</a>", "'\"{}", html("<b>{}</b>", "f<T&>"), 7).markup(),
            "<a title='&#39;&quot;{}'><b>f&lt;T&amp;&gt;</b>7</a>");
}

TEST(Html, ShowsBrokenAndInvisibleCharacters) {
  EXPECT_EQ(readable("µ ✓ 😀\t\r\n"), "µ ✓ 😀\t\n");
  EXPECT_EQ(readable(std::string("\0\x1b[m\r", 5)), "␀␛[m␍");
  EXPECT_EQ(readable("\xe2<\xe2\x82"), "�<��");
  EXPECT_EQ(readable("\xc0\xbc|\xed\xa0\x80|\xf4\x90\x80\x80"), "��|���|����");
  EXPECT_EQ(readable(cat("\x7f\xc2\x9b\xe2\x80", '\xae')), "���");
}

TEST(Page, KeepsEveryNameAndMessageAsText) {
  const std::string odd = page_with("</title><i>''\"\"&\xff\x01");
  const std::string plain = page_with("name");
  for (const char mark : {'<', '>', '"'}) {
    EXPECT_EQ(std::ranges::count(odd, mark), std::ranges::count(plain, mark)) << mark;
  }
  EXPECT_THAT(odd, HasSubstr("<h2>&lt;/title&gt;&lt;i&gt;&#39;&#39;&quot;&quot;&amp;�␁</h2>"));
  EXPECT_EQ(readable(odd), odd);
}

TEST(Page, NeedsNoScriptAndNoOtherFile) {
  const std::string text = page_with("name");
  for (const char* outside : {"<script", "<link", "src=", "url(", "@import", "://"}) {
    EXPECT_THAT(text, Not(HasSubstr(outside)));
  }
}

TEST(Page, ExplainsASpecialisedWinner) {
  Report report = large_tuning(20);
  report.guard = "nx=256";
  report.general = report.trials[2];
  report.trials.push_back(failed("-a=x -b=0", Status::wrong, "out is off"));
  report.trials.back().error = 1e-2;
  EXPECT_THAT(
      page_of(report),
      AllOf(HasSubstr("while <code>nx=256</code>"), HasSubstr("general winner</b>, at"),
            HasSubstr("What each axis contributed"), HasSubstr("Time against registers"),
            HasSubstr("Time against occupancy"), HasSubstr("Time against spills"),
            HasSubstr(">tolerance 1e-5<"), HasSubstr("class='cross'"),
            HasSubstr("1 × wrong output"), HasSubstr("HONE_FLAGS=&#39;wave:</span> <span>-a=1")));
}

TEST(Page, SaysWhenThereIsNothingToShow) {
  EXPECT_THAT(page({}), HasSubstr("No choices"));
  EXPECT_THAT(page_of(tuning({timed("-a=0", 5)})), HasSubstr("no other variant was timed"));
  EXPECT_THAT(page_of(tuning({timed("-a=0", 5), timed("-a=1", 5)})),
              AllOf(HasSubstr("output equals"), HasSubstr("No variant spills"),
                    Not(HasSubstr("Error against speed"))));
  EXPECT_THAT(page_of(tuning({timed("-a=0", 0), timed("-a=1", NAN)})), HasSubstr("has no times"));

  Report report = tuning({{.flags = "-a=0"}});
  report.trials.clear();
  report.outcome = Outcome::pinned;
  EXPECT_THAT(page_of(report), AllOf(HasSubstr("nothing to choose"), HasSubstr("HONE_FLAGS=")));
  report.outcome = Outcome::untuned;
  report.reason = "it writes nothing";
  EXPECT_THAT(page_of(report), AllOf(HasSubstr("it writes nothing"), Not(HasSubstr("HONE_FLAGS"))));
}

TEST(Page, WarnsOnlyWhenSizesSideBySideDiffer) {
  EXPECT_THAT(page({record_on("A", "1"), record_on("B", "1")}),
              AllOf(HasSubstr("Side by side"), HasSubstr("href='#t1'"), HasSubstr("id='t1'"),
                    Not(HasSubstr("Warning."))));
  EXPECT_THAT(page({record_on("A", "1"), record_on("B", "2")}),
              HasSubstr("Warning.</b> The problem sizes differ"));
}

TEST(Page, StaysSmallHoweverManyTrialsThereAre) {
  const std::string one = page_of(large_tuning(10000));
  EXPECT_LT(one.size(), 400'000U);
  EXPECT_THAT(one, AllOf(HasSubstr("more are left out"), HasSubstr("<tr class='winner'>")));
  const Record some = record(large_tuning(400));
  EXPECT_LT(page(std::vector(200, some)).size(), 200 * 20'000U);
  EXPECT_THAT(page({some}, true), Not(HasSubstr("left out")));
}

TEST(PinLine, IsOneWordForAShell) {
  Report report = tuning({timed("'-DT=unsigned int'", 1)});
  report.kernel = "f<$a>";
  EXPECT_EQ(pin_line(report), R"(HONE_FLAGS='f<$a>: '\''-DT=unsigned int'\''')");
  report.winner.flags = "-I\xff'";
  EXPECT_EQ(pin_line(report), R"(HONE_FLAGS=$'f<$a>: -I\377\047')");
}

TEST(Scale, CoversAnyRangeWithAFewTicks) {
  for (const double low : {1e-6, 0.3, 1.0, 97.0, 1e12}) {
    for (const double high :
         {low, low * 1.0001, low * 3.9, low * 4.1, low * 12, low * 300, low * 1e18}) {
      for (const Scale& scale :
           {linear_scale(low, high), ratio_scale(low, high), error_scale(low, high)}) {
        EXPECT_GE(scale.place(low), -1e-6) << low << ' ' << high;
        EXPECT_LE(scale.place(high), 1 + 1e-6) << low << ' ' << high;
        EXPECT_TRUE(scale.ticks.size() >= 2 && scale.ticks.size() <= 8) << low << ' ' << high;
      }
    }
  }
}

}  // namespace
}  // namespace hone::test

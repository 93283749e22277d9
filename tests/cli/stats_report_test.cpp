#include "cli/sample_usage.hpp"
#include "cli/stored.hpp"
#include "tools/cli/report/page/html.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class StatsInReport : public StoredTest {
 protected:
  /// Of all the programs in that report.
  [[nodiscard]] std::vector<std::string> kernels(const std::string& words) const {
    const Json report = hone("report --json " + words).json();
    std::vector<std::string> found;
    for (const Json& program : report.at("programs")) {
      for (const Json& kernel : program.at("kernels")) {
        found.push_back(kernel.at("kernel"));
      }
    }
    return found;
  }
};

TEST_F(StatsInReport, CacheWithNoChoiceStillShowsItsPrograms) {
  keep_program(solver_usage());
  EXPECT_THAT(hone("report"), prints("Wrote hone-report.html: 1 program, no choices"));
  EXPECT_THAT(text_of("hone-report.html"),
              AllOf(HasSubstr("<h2>solver</h2>"), HasSubstr("saved<dd>6.00 s"),
                    ContainsRegex(">flux .*>60.0%.*>12.00.*>100.*>1.00.*>6.00.*>1.50×.*>1.25×"),
                    HasSubstr("[2] The baseline runs: it uses textures."),
                    Not(HasSubstr("No choices")), Not(HasSubstr("{}"))));
  EXPECT_EQ(hone("report --json").json().at("programs"),
            hone("stats --json").json().at("programs"));
  EXPECT_THAT(hone("report --csv"), prints("Wrote hone-report.csv: there are no choices"));
}

TEST_F(StatsInReport, NamingKernelsNarrowsThemAndKeepsTheirShares) {
  keep_program(solver_usage());
  keep_program(program_usage("/opt/other", {untuned_usage("wave", 1)}));
  keep("flux");
  EXPECT_THAT(hone("report"), prints("2 programs, 1 tuning"));
  EXPECT_THAT(kernels("--kernel '*l*'"), ElementsAre("flux", "halo"));
  EXPECT_THAT(kernels("halo flux"), ElementsAre("flux", "halo"));
  EXPECT_THAT(kernels(hash_of("flux")), ElementsAre("flux"));
  EXPECT_THAT(hone("report --kernel pack -o -").out,
              AllOf(HasSubstr(">10.0%"), Not(HasSubstr("flux")), Not(HasSubstr("/opt/other"))));
  EXPECT_THAT(hone("report --kernel heat"), fails(1, "matches 'heat'"));
}

TEST_F(StatsInReport, ProgramsComeFromTheCacheThatIsReported) {
  keep_program(program_usage("/opt/app", {untuned_usage("wave", 1)}));
  keep_program(program_usage("/opt/app", {untuned_usage("heat", 2)}), "other");
  keep("wave");
  EXPECT_THAT(kernels("other"), ElementsAre("heat"));
  EXPECT_THAT(kernels("wave cache other"), ElementsAre("wave", "heat"));
  dir.write("shown.json", hone("cache show wave --json").out);
  EXPECT_THAT(kernels("shown.json"), IsEmpty());
}

TEST_F(StatsInReport, UsersTextCannotAddMarkup) {
  keep_program(usage_with_text("'\"><script>\x1b\xff"));
  const std::string page = hone("report --all -o -").out;
  EXPECT_THAT(page, AllOf(HasSubstr("&#39;&quot;&gt;&lt;script&gt;␛�"), Not(HasSubstr("<script"))));
  EXPECT_EQ(cli::reporting::readable(page), page);
}

}  // namespace
}  // namespace hone::test

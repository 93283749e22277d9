// The input is a recorded space, as `hone replay` reads it: CSV or T4.
#include <algorithm>
#include <cmath>
#include <utility>

#include "fuzz/seeds.hpp"
#include "tools/cli/replay/replay_csv.hpp"
#include "tools/cli/replay/replay_space.hpp"

namespace hone::fuzz {
namespace {

using cli::FormatError;

void check_rows(const std::vector<cli::CsvRow>& rows) {
  std::size_t line = 0;
  for (const cli::CsvRow& row : rows) {
    require(row.line > std::exchange(line, row.line), "rows come in the order of their lines");
    require(!std::ranges::all_of(row.cells, &std::string::empty), "no row is blank");
  }
}

void check_space(const cli::RecordedSpace& space) {
  for (const Point& point : space.domain.listed) {
    require(std::ranges::equal(point, space.parameters,
                               [](auto index, auto& of) { return index < of.values.size(); }),
            "a point has a value of each parameter");
    require(space.times_ms.contains(point), "each point has a time or a failure");
  }
  double least = HUGE_VAL;
  for (const auto& [point, time] : space.times_ms) {
    require(!time || (std::isfinite(*time) && *time > 0), "a time is a positive number");
    least = std::min(least, time.value_or(least));
  }
  require(space.optimum_ms == least, "the optimum is the least time");
}

bool check_csv(std::string_view input) {
  const auto rows = unless_refused<FormatError>([&] { return cli::read_csv(input, "time_ms"); });
  if (rows) {
    require(!rows->empty(), "the header is a row");
    check_rows(*rows);
  }
  const auto space = unless_refused<FormatError>([&] { return cli::parse_space(input); });
  if (space) {
    check_space(*space);
  }
  return space.has_value();
}

Texts csv_seeds() {
  return {"block,type,time_ms,compile_ms\n32,float,1.5,9\n64,\"a, \"\"b\"\"\",,9\n64,half,2e-1,9\n",
          "\xef\xbb\xbf# note\r\nx;Time ms;\r\n1;0,5;\r\n\r\n2;n/a\r\n",
          as_utf16("time_ms\tx\n3\t+1\n4\t2\n"),
          R"({"metadata": {"timeunit": "us"}, "results": [
{"configuration": {"x": 1}, "invalidity": "correct", "times": {"runtimes": [2, 3.5]}},
{"configuration": {"x": "a"}, "invalidity": "correct",
 "measurements": [{"name": "time", "value": NaN}]}]})"};
}

}  // namespace

Target csv_target() {
  return {"csv", check_csv, csv_seeds,
          words_in("time_ms , ; | \t \" \"\" \n \r # nan inf -0 1e999 \xc2\xa0 \xef\xbb\xbf")};
}

}  // namespace hone::fuzz

#include "tools/cli/report/page/page.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "hone/version.hpp"
#include "support/text.hpp"
#include "tools/cli/report/page/sections.hpp"
#include "tools/cli/report/page/style.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

// Past this, the browser lays a record out only when it comes into view.
constexpr std::size_t many_records = 20;

Room room_for(std::size_t records, bool all) {
  if (all) {
    return {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
  }
  const auto share = [&](std::size_t total, std::size_t least, std::size_t most) {
    return std::clamp(total / std::max<std::size_t>(records, 1), least, most);
  };
  return {share(2000, 5, 300), share(4000, 24, 600), share(400, 3, 20), share(100, 1, 10)};
}

std::vector<std::size_t> by_kernel(const std::vector<Record>& records) {
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t place) {
    const Report& report = records[place].report;
    return std::tie(report.kernel, report.device);
  });
  return order;
}

Html index_row(const Record& record, std::size_t place, double best) {
  const Report& report = record.report;
  const bool timed = has_speedup(record);
  const Html bar = timed ? html("<svg><rect width='{}%' y='2' height='10'/></svg>",
                                fixed(100 * report.speedup() / best, 1))
                         : Html();
  const char* outcome = record.inspected ? "inspected" : to_string(report.outcome);
  return html(
      "<tr class='gain'><th class='wide'><a href='#t{}'>{}</a><td class='text'>{}"
      "<td class='text'>{}<td class='v'>{}<td>{}<td class='t'>{}<td class='bar'>{}\n",
      place, report.kernel, gpu_text(record), report.problem, report.trials.size(),
      duration_text(report.winner.time_us), timed ? factor_text(report.speedup()) : outcome, bar);
}

Html index(const std::vector<Record>& records, const std::vector<std::size_t>& order) {
  double best = 1;
  double log_sum = 0;
  std::size_t timed = 0;
  for (const Record& record : records) {
    if (has_speedup(record)) {
      best = std::max(best, record.report.speedup());
      log_sum += std::log(record.report.speedup());
      ++timed;
    }
  }
  Html rows;
  for (const std::size_t place : order) {
    rows.add("{}", index_row(records[place], place, best));
  }
  return html(
      "<nav id='index'><header><h2>Index</h2><p>{}</p></header><table class='rows'><thead><tr>"
      "<th class='wide'>kernel<th class='text'>GPU<th class='text'>problem<th>variants<th>time"
      "<th>speed-up<th><tbody>\n{}</table></nav>\n",
      timed < 2 ? ""
                : cat("The geometric mean of ", timed, " speed-ups is ",
                      factor_text(std::exp(log_sum / static_cast<double>(timed))), '.'),
      rows);
}

Html head(const std::vector<Record>& records) {
  const bool is_one_kernel =
      !records.empty() && std::ranges::all_of(records, [&](const Record& record) {
        return record.report.kernel == records.front().report.kernel;
      });
  return html(
      "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
      "<meta name='viewport' content='width=device-width,initial-scale=1'>"
      "<meta http-equiv='Content-Security-Policy' "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
      "<title>{}hone report</title>\n<style>{}</style></head>\n"
      "<body class='{}'><main><h1>hone report</h1>\n",
      is_one_kernel ? records.front().report.kernel + " · " : "", html(style),
      records.size() > many_records ? "many" : "");
}

}  // namespace

void write_page(std::ostream& out, const Material& material, bool all) {
  const std::vector<Record>& records = material.records;
  out << head(records).markup();
  for (const ProgramStats& program : material.programs) {
    out << program_article(program, all).markup();
  }
  const std::vector<std::size_t> order = by_kernel(records);
  const bool has_index = records.size() > 1;
  if (records.empty() && material.programs.empty()) {
    out << "<article><h2>No choices</h2><p>Run an application that uses hone, or <code>hone tune"
           "</code>, and make the report again.</p></article>\n";
  } else if (has_index) {
    out << index(records, order).markup();
  }
  const std::vector<Comparison> side_by_side = comparisons(records);
  auto next = side_by_side.begin();
  const Room room = room_for(records.size(), all);
  for (const std::size_t place : order) {
    const std::string& kernel = records[place].report.kernel;
    for (; next != side_by_side.end() && records[next->sides[0]].report.kernel == kernel; ++next) {
      out << comparison_article(records, *next).markup();
    }
    out << record_article(records[place], place, room).markup();
  }
  out << html("<footer>Written by hone {}</footer></main>{}</body></html>\n", version(),
              has_index ? html("<a class='up' href='#index'>↑ Index</a>") : Html())
             .markup();
}

bool is_own_page(std::string_view start) {
  return start.starts_with("<!DOCTYPE html>") && contains(start, "<main><h1>hone report</h1>");
}

}  // namespace hone::cli::reporting

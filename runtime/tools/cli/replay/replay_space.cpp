#include "tools/cli/replay/replay_space.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "support/text.hpp"
#include "tools/cli/formats/t4.hpp"
#include "tools/cli/replay/replay_csv.hpp"

namespace hone::cli {
namespace {

constexpr const char* time_column = "time_ms";
constexpr std::size_t most_values = std::numeric_limits<Point::value_type>::max();

struct Columns {
  std::vector<std::size_t> parameters;
  std::size_t time = 0;
};

Columns find_columns(const CsvRow& header) {
  std::optional<std::size_t> time;
  std::vector<std::size_t> before;
  std::vector<std::size_t> after;
  std::set<std::string> names;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string key = column_key(header.cells[i]);
    if (!key.empty() && !names.insert(key == time_column ? key : header.cells[i]).second) {
      throw CsvError(header.line, "two columns are named " + header.cells[i]);
    }
    if (key == time_column) {
      time = i;
    } else if (!key.empty() && key != "compile_ms" && key != "time_stddev_ms") {
      (time ? after : before).push_back(i);
    }
  }
  if (!time || (before.empty() && after.empty())) {
    throw CsvError(header.line, cat("the header must name the parameters, then ", time_column));
  }
  return {before.empty() ? after : before, *time};
}

/// Drops repeated headers, and gives every row the header's width.
void square(std::vector<CsvRow>& rows, const CsvRow& header, const Columns& columns) {
  std::erase_if(rows, [&](const CsvRow& row) {
    return row.cells == header.cells || (row.cells.size() == 1 && row.cells[0].starts_with('#'));
  });
  const std::size_t width = header.cells.size();
  std::size_t named = width;
  while (header.cells[named - 1].empty()) {
    --named;
  }
  for (CsvRow& row : rows) {
    const std::size_t found = row.cells.size();
    while (row.cells.size() > named && row.cells.back().empty()) {
      row.cells.pop_back();
    }
    if (row.cells.size() > width || found <= columns.parameters.back()) {
      throw CsvError(row.line, cat("it has ", counted(found, "field"), ", but the header has ",
                                   width, found > width ? "; quote a value with a separator" : ""));
    }
    row.cells.resize(width);
  }
  if (rows.empty()) {
    throw CsvError(header.line, "no rows follow the header");
  }
}

std::optional<double> number(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parse_real(std::string_view(cell).substr(cell.starts_with('+') ? 1 : 0));
}

/// With both in one column, one of them may be there to group thousands.
void check_decimal_marks(const std::vector<CsvRow>& rows, std::size_t column) {
  const auto first_with = [&](char mark) {
    return std::ranges::find_if(
        rows, [&](const CsvRow& row) { return row.cells[column].find(mark) != std::string::npos; });
  };
  const auto comma = first_with(',');
  const auto point = first_with('.');
  if (comma != rows.end() && point != rows.end()) {
    throw CsvError(comma->line, cat(time_column, " is '", comma->cells[column], "', but line ",
                                    point->line, " has '", point->cells[column],
                                    "'; use one decimal mark, and no separator for thousands"));
  }
}

std::optional<double> parse_time(const CsvRow& row, std::size_t column) {
  static const std::set<std::string> failures{"",     "-",    "na",  "n/a", "#n/a",
                                              "null", "none", "nan", "inf"};
  const std::string& cell = row.cells[column];
  if (failures.contains(lowercase(cell))) {
    return std::nullopt;
  }
  const std::optional<double> time = number(cell);
  if (!time || *time <= 0) {
    throw CsvError(row.line, cat(time_column, " is '", cell,
                                 "', but must be a positive number, or empty for a failure"));
  }
  return time;
}

/// Adds a parameter, with its numbers in order and then its words, and indexes each row's cell.
void add_parameter(RecordedSpace& space, const std::string& name,
                   const std::vector<std::string>& cells, auto read_number) {
  using Cell = std::pair<std::string, double>;  // a word or a number
  const auto value_of = [&](const std::string& cell) {
    const std::optional<double> parsed = read_number(cell);
    return parsed ? Cell{"", *parsed} : Cell{"=" + cell, 0};
  };
  std::map<Cell, const std::string*> first_cells;
  for (const std::string& cell : cells) {
    first_cells.emplace(value_of(cell), &cell);
    if (first_cells.size() > most_values) {
      throw FormatError(cat(name, " has more than ", most_values, " values"));
    }
  }
  RecordedSpace::Parameter& parameter = space.parameters.emplace_back();
  parameter.name = name;
  Domain::Dimension& dimension = space.domain.dimensions.emplace_back();
  std::map<Cell, Point::value_type> indices;
  for (const auto& [value, cell] : first_cells) {
    indices[value] = static_cast<Point::value_type>(parameter.values.size());
    parameter.values.push_back(*cell);
    dimension.values.push_back(value.first.empty() ? value.second
                                                   : std::numeric_limits<double>::quiet_NaN());
  }
  space.domain.listed.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    space.domain.listed[i].push_back(indices.at(value_of(cells[i])));
  }
}

bool starts_as_json(std::string_view text) {
  while ((text = trim(text)).starts_with("//")) {
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
  return text.starts_with('{');
}

RecordedSpace from_csv(std::string_view bytes) {
  std::vector<CsvRow> rows = read_csv(bytes, time_column);
  const CsvRow header = rows.front();
  const Columns columns = find_columns(header);
  square(rows, header, columns);
  check_decimal_marks(rows, columns.time);

  RecordedSpace space;
  for (const std::size_t column : columns.parameters) {
    std::vector<std::string> cells(rows.size());
    std::ranges::transform(rows, cells.begin(), [&](auto& row) { return row.cells[column]; });
    add_parameter(space, header.cells[column], cells, number);
  }
  const std::vector<Point>& points = space.domain.listed;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<double> time = parse_time(rows[i], columns.time);
    if (space.times_ms.emplace(points[i], time).first->second != time) {
      const std::size_t first = rows[std::ranges::find(points, points[i]) - points.begin()].line;
      throw CsvError(rows[i].line,
                     cat("it repeats the configuration of line ", first,
                         " with another time; every parameter must come before ", time_column));
    }
  }
  return space;
}

RecordedSpace from_t4(std::string_view bytes) {
  const T4Results results = read_t4(bytes);
  RecordedSpace space;
  for (const auto& [name, cells] : results.parameters) {
    add_parameter(space, name, cells, parse_real);
  }
  // A tuner's search may come back to a configuration, and time it again.
  for (std::size_t i = 0; i < results.times_ms.size(); ++i) {
    std::optional<double>& least = space.times_ms[space.domain.listed[i]];
    if (const std::optional<double> time = results.times_ms[i]; time && (!least || time < least)) {
      least = time;
    }
  }
  return space;
}

}  // namespace

RecordedSpace parse_space(std::string_view bytes) {
  const bool is_json = starts_as_json(decoded(bytes));
  RecordedSpace space = is_json ? from_t4(bytes) : from_csv(bytes);
  for (const auto& [point, time] : space.times_ms) {
    if (time && (space.optimum_ms == 0 || *time < space.optimum_ms)) {
      space.optimum_ms = *time;
    }
  }
  if (space.optimum_ms == 0) {
    throw FormatError(cat(is_json ? "no result has a time" : cat("no row has a ", time_column),
                          ", so there is no optimum to find"));
  }
  return space;
}

}  // namespace hone::cli

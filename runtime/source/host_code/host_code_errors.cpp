// What HostCode makes of NVRTC's errors.
#include <algorithm>
#include <utility>

#include "source/host_code/host_code.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Kind = Declaration::Kind;

constexpr std::size_t max_notes = 8;
/// NVRTC stops at this many. Each costs a pass over a file's declarations.
constexpr std::size_t max_errors = 100;

/// Each error of a log, with the lines that belong to it.
std::vector<std::string> errors_of(const std::string& log) {
  std::vector<std::string> errors;
  bool is_error = false;
  for (const std::string_view line : split(log, '\n')) {
    if (!line.empty() && !is_space(line[0])) {
      is_error = !contains(line, ": warning") && !line.starts_with("Remark") &&
                 !line.starts_with("ptxas info") && !contains(line, " detected in the compilation");
      errors.resize(errors.size() + (is_error ? 1 : 0));
    }
    if (is_error && !line.empty()) {
      errors.back() += cat(line, '\n');
    }
  }
  return errors;
}

/// The line of that file where the error is, or 0.
std::size_t line_of(std::string_view error, const std::string& path) {
  if (!error.starts_with(path + '(')) {
    return 0;
  }
  error.remove_prefix(path.size() + 1);
  return static_cast<std::size_t>(parse_integer(error.substr(0, error.find(')'))).value_or(0));
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

/// The names of a module's variables in global memory, without their namespaces.
std::set<std::string, std::less<>> variables_of(std::string_view ptx) {
  std::set<std::string, std::less<>> names;
  for (const std::string_view line : split(ptx, '\n')) {
    if (line.starts_with('.') && contains(line, ".global ")) {
      const std::string_view head = trim(line.substr(0, line.find_first_of("[=;")));
      const std::string name = source_name(std::string(head.substr(head.rfind(' ') + 1)));
      names.insert(name.substr(name.rfind(':') + 1));
    }
  }
  return names;
}

}  // namespace

bool HostCode::learn(const std::string& log) {
  ++round_;
  bool has_changed = false;
  std::vector<std::string> errors = errors_of(log);
  errors.resize(std::min(errors.size(), max_errors));
  for (const std::string& error : errors) {
    const std::string_view message = first_line(error);
    if (contains(message, "catastrophic error") || contains(message, "#error")) {
      continue;
    }
    const bool is_unannotated = contains(message, "A function without execution space");
    for (File& file : files_) {
      const std::size_t line = line_of(message, file.source->path);
      auto items = line == 0 ? std::vector<Item*>() : items_on(file, line);
      if (is_unannotated) {  // a data member on its line would take the class with it
        std::erase_if(items,
                      [](const Item* item) { return item->owner && item->kind == Kind::variable; });
      }
      // Where a line holds several, those that the error names are the likeliest.
      const Kind named = contains(message, "host variable") ? Kind::variable : Kind::function;
      std::ranges::stable_partition(items, [&](const Item* item) { return item->kind == named; });
      std::ranges::stable_partition(items, [](const Item* item) { return !item->is_device; });
      const auto is_reduced = [&](Item* item) { return reduce(file, *item, line, message); };
      // With so many, the rest would take a round for each hundred.
      const bool is_one_of_many = is_unannotated && errors.size() == max_errors;
      if (!is_one_of_many && std::ranges::any_of(items, is_reduced)) {
        has_changed = true;
      } else if (line != 0 && is_unannotated) {
        has_changed = !std::exchange(needs_device_by_default_, true) || has_changed;
      }
    }
  }
  return has_changed;
}

bool HostCode::learn_variables(std::string_view ptx) {
  const auto names = variables_of(ptx);
  bool has_changed = false;
  for (File& file : files_) {
    for (Item& item : file.items) {
      const bool is_host = item.kind == Kind::variable && !item.owner && !item.is_device &&
                           !item.has_macro && !item.is_const && !item.is_enum && !item.has_pragma;
      if (is_host && item.form == Form::whole && names.contains(item.name) &&
          can_remove(file, item)) {
        item.form = Form::absent;
        item.reason = "its having no __device__";
        has_changed = true;
      }
    }
  }
  return has_changed;
}

std::string HostCode::explain(const std::string& log) const {
  const std::string errors = join(errors_of(log), "");
  Words named;
  for (const std::string_view piece : split(errors, '"')) {
    const auto words = words_of(piece);
    named.insert(words.begin(), words.end());
  }
  const std::size_t unresolved = errors.find("Unresolved extern");
  const auto symbol = unresolved == std::string::npos
                          ? ""
                          : first_line(std::string_view(errors).substr(unresolved));
  std::vector<std::string> notes;
  for (const File& file : files_) {
    const std::string& path = file.source->path;
    if (!file.tokens.refusal.empty()) {
      notes.push_back(cat("Host code cannot be left out of ", path, ": ", file.tokens.refusal));
    }
    for (const Item& item : file.items) {
      if (item.form < Form::declared || item.name.empty() || notes.size() >= max_notes) {
        continue;
      }
      const std::string start = cat(path, '(', item.first_line, "): note: '", item.name, "' ");
      if (item.kind != Kind::function && named.contains(item.name)) {
        notes.push_back(cat(start, "was left out as host code, because of\n  ", item.reason));
      } else if (item.kind == Kind::function &&
                 (contains(symbol, cat(item.name.size(), item.name)) ||
                  contains(symbol, cat('\'', item.name, '\'')))) {
        notes.push_back(start + "is a host function. Mark it __device__ if a kernel calls it");
      }
    }
  }
  if (contains(errors, "JIT mode")) {
    notes.emplace_back(
        "This host code could not safely be left out. Put it within #ifndef __CUDACC_RTC__");
  }
  if (contains(errors, "open source file")) {
    notes.emplace_back(
        "Give that header's directory with -I. If only host code needs it, put the #include "
        "within #ifndef __CUDACC_RTC__");
  }
  return errors + join(notes, "\n");
}

}  // namespace hone

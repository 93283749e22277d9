#include "compile/host_code.hpp"

#include <algorithm>

#include "compile/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Kind = Declaration::Kind;

constexpr std::size_t none = std::string_view::npos;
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

void insert_words(Words& words, std::string_view clean) {
  const auto found = words_of(clean);
  words.insert(found.begin(), found.end());
}

}  // namespace

HostCode::HostCode(const Source& source, const std::vector<std::string>& options) {
  bool is_device_by_default = false;
  for (const std::string& option : options) {
    if (option.starts_with("-D")) {
      defines_.push_back(option.substr(2));
    }
    is_device_by_default = is_device_by_default || contains(option, "-default-device") ||
                           contains(option, "-device-as-default");
  }
  std::vector<std::string_view> definitions(defines_.begin(), defines_.end());
  for (const SourceFile& given : source.files) {
    File& file = files_.emplace_back(File{&given, blank_comments(given.text)});
    file.tokens = tokenize(given.text, file.clean);
    definitions.insert(definitions.end(), file.tokens.macros.begin(), file.tokens.macros.end());
  }
  macros_ = classify_macros(definitions);
  for (File& file : files_) {
    for (const Declaration& found : scan_declarations(file.tokens.code, macros_)) {
      Item& item = file.items.emplace_back(Item{found});
      if (item.kind == Kind::function) {
        item.is_device = item.is_device || (is_device_by_default && item.name != "main");
        // A __constant__ or __shared__ variable needs to see that its constructor does nothing.
        item.keeps_body = item.is_constexpr || (item.is_empty && item.owner &&
                                                item.name == file.items[*item.owner].name);
        if (item.is_device) {
          device_functions_.insert(item.name);
        }
        if (item.owner) {
          members_[{file.items[*item.owner].name, item.name}] |= item.is_device || item.has_macro;
        }
      }
    }
  }
  for (const std::string_view definition : definitions) {
    insert_words(kept_words_, definition);
  }
  for (const File& file : files_) {
    note_names(file);
  }
  for (File& file : files_) {
    for (Item& item : file.items) {
      item.form = is_plainly_host(item) ? first_form(item) : Form::whole;
    }
    count_spares(file);
  }
}

void HostCode::count_spares(File& file) {
  for (Item& item : file.items) {
    if (!item.owner || item.kind != Kind::function || item.name != file.items[*item.owner].name) {
      continue;
    }
    const std::size_t end = item.body != 0 ? item.body : item.end;
    const auto head = std::string_view(file.clean).substr(item.begin, end - item.begin);
    item.is_spare = !item.is_defaulted && item.form != Form::absent && !contains(head, "~") &&
                    std::ranges::count(words_of(head), item.name) == 1;
    file.items[*item.owner].spares += item.is_spare ? 1 : 0;
  }
}

void HostCode::note_names(const File& file) {
  for (const Item& item : file.items) {
    const auto text = std::string_view(file.clean).substr(item.begin, item.end - item.begin);
    if (item.kind != Kind::type && (item.keeps_body || !is_plainly_host(item))) {
      insert_words(kept_words_, text);
    }
    if (item.is_device) {
      insert_words(device_words_, text);
    }
    if (item.kind != Kind::function &&
        (!item.owner || item.is_static || item.kind == Kind::alias)) {
      scopes_[item.name].insert(item.scope);
    }
  }
}

/// A definition takes its annotation from an earlier declaration, and `const int a(b);` may be a
/// constant. NVRTC must say what those are.
bool HostCode::is_plainly_host(const Item& item) const {
  const auto member = members_.find({item.qualifier, item.name});
  const bool is_host_member = item.is_qualified && member != members_.end() && !member->second;
  const bool may_inherit =
      device_functions_.contains(item.name) && !is_host_member && (!item.owner || item.is_friend);
  return item.kind == Kind::function && !item.is_device && !item.has_macro && !item.is_defaulted &&
         !may_inherit && !macros_.all.contains(item.name) &&
         (item.body != 0 || item.owner || !item.is_const);
}

HostCode::Form HostCode::first_form(const Item& function) const {
  if (function.keeps_body) {
    return Form::annotated;
  }
  const bool is_named = kept_words_.contains(function.name) && function.name != "main";
  const bool is_redeclared = function.is_qualified && !function.is_specialization;
  return !is_redeclared && (function.owner || is_named) ? Form::declared : Form::absent;
}

/// Whether code that needs the item would fail without it, and not find something else instead.
bool HostCode::can_remove(const Item& item) const {
  if (item.kind == Kind::macro) {
    return !item.owner && !macros_.types.contains(item.name);
  }
  if (item.kind == Kind::variable && item.is_specialization) {
    return false;
  }
  const auto scopes = scopes_.find(item.name);
  const bool hides = item.is_using || (scopes != scopes_.end() && scopes->second.size() > 1);
  // A kernel's parameter may share a host variable's name, but only a constant can be read there.
  const bool is_readable = item.kind != Kind::variable || item.is_const;
  return !hides || !(is_readable && device_words_.contains(item.name));
}

/// Whether the class would have another layout, or be passed or made in another way, without it.
bool HostCode::shapes_class(const File& file, const Item& member) {
  if (!member.owner || member.is_static || member.is_friend || member.kind == Kind::alias) {
    return false;
  }
  if (member.kind != Kind::function) {
    return member.kind != Kind::type || member.body == 0;
  }
  const Item& owner = file.items[*member.owner];
  if (member.is_virtual || member.name != owner.name) {
    return member.is_virtual;
  }
  // A constructor may go if it is not one that copies, and another stays.
  return !member.is_spare || owner.spares < 2;
}

/// The declarations on a line that are still there, without the classes around them.
std::vector<HostCode::Item*> HostCode::items_on(File& file, std::size_t line) {
  std::vector<Item*> items;
  std::size_t left_out_until = 0;
  for (Item& item : file.items) {
    if (item.first_line <= line && line <= item.last_line && item.begin >= left_out_until) {
      if (item.owner && !items.empty() && items.back() == &file.items[*item.owner]) {
        items.pop_back();
      }
      items.push_back(&item);
      left_out_until = item.form == Form::whole ? 0 : item.end;
    }
  }
  return items;
}

bool HostCode::reduce(File& file, Item& item, std::size_t line, std::string_view error) {
  const bool is_function = item.kind == Kind::function;
  const bool is_called_host = contains(error, ": A function ") && contains(error, "JIT mode");
  Item* target = &item;
  Form form = Form::absent;
  if (item.round == round_) {
    return true;
  }
  // Without a declaration that clashes with another, device code would get that other one.
  const bool clashes =
      !is_function && (contains(error, "redeclaration") || contains(error, "already been") ||
                       contains(error, "incompatible with \""));
  if (item.form == Form::absent || item.kind == Kind::assertion || clashes) {
    return false;
  }
  if (is_function && item.form == Form::whole && is_called_host && line == item.name_line) {
    form = first_form(item);
  } else if (item.form == Form::whole &&
             (item.is_device ||
              (is_function && (item.has_macro || device_functions_.contains(item.name))))) {
    return false;
  } else if (is_function && item.form < Form::declared && item.body != 0 && !item.is_qualified) {
    form = Form::declared;
  } else {
    while (target->owner && shapes_class(file, *target) && target->kind != Kind::macro &&
           (target->kind != Kind::type || target->body == 0)) {
      target = &file.items[*target->owner];
    }
    if (target->round == round_) {
      return true;
    }
    if (target->kind == Kind::type && target->body != 0 && target->form == Form::whole) {
      form = Form::declared;
    } else if (target->kind != Kind::function && !can_remove(*target)) {
      return false;
    }
  }
  if (form <= target->form) {
    return false;
  }
  if (target->is_spare && form == Form::absent) {
    --file.items[*target->owner].spares;
  }
  target->form = form;
  target->round = round_;
  if (target->reason.empty() && !is_called_host) {
    target->reason = error;
  }
  return true;
}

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
    for (File& file : files_) {
      const std::size_t line = line_of(message, file.source->path);
      auto items = line == 0 ? std::vector<Item*>() : items_on(file, line);
      // Where a line holds several, those that the error names are the likeliest.
      const Kind named = contains(message, "host variable") ? Kind::variable : Kind::function;
      std::ranges::stable_partition(items, [&](const Item* item) { return item->kind == named; });
      std::ranges::stable_partition(items, [](const Item* item) { return !item->is_device; });
      const auto is_reduced = [&](Item* item) { return reduce(file, *item, line, message); };
      has_changed = std::ranges::any_of(items, is_reduced) || has_changed;
    }
  }
  return has_changed;
}

std::string HostCode::text_of(const File& file) {
  const std::string& original = file.source->text;
  std::string text = original;
  std::vector<std::size_t> annotations;
  std::size_t done = 0;
  for (const Item& item : file.items) {
    if (item.form == Form::whole || item.begin < done) {
      continue;
    }
    done = item.end;
    if (item.kind == Kind::function && item.form != Form::absent) {
      annotations.push_back(item.specifiers);
    }
    if (item.form == Form::absent || (item.form == Form::declared && item.body != 0)) {
      for (std::size_t at = item.form == Form::absent ? item.begin : item.body; at < done; ++at) {
        text[at] = text[at] == '\n' ? '\n' : ' ';
      }
      if (item.form == Form::declared) {
        text[item.body] = ';';
      }
    }
  }
  for (const auto& [begin, end] : file.tokens.directives) {
    text.replace(begin, end - begin, original, begin, end - begin);
  }
  std::string annotated;
  std::size_t copied = 0;
  for (const std::size_t at : annotations) {
    annotated += cat(std::string_view(text).substr(copied, at - copied), " __device__ ");
    copied = at;
  }
  return annotated + text.substr(copied);
}

std::vector<std::string> HostCode::texts() const {
  std::vector<std::string> texts(files_.size());
  std::ranges::transform(files_, texts.begin(), text_of);
  return texts;
}

std::string HostCode::explain(const std::string& log) const {
  const std::string errors = join(errors_of(log), "");
  Words named;
  for (const std::string_view piece : split(errors, '"')) {
    insert_words(named, piece);
  }
  const std::size_t unresolved = errors.find("Unresolved extern");
  const auto symbol =
      unresolved == none ? "" : first_line(std::string_view(errors).substr(unresolved));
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

#include "source/host_code/host_code.hpp"

#include <algorithm>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Kind = Declaration::Kind;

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
    if (const auto words = words_of(definition); !words.empty()) {
      device_names_.add_definition({words.front()}, definition);
    }
  }
  // Operators are called without being named.
  device_names_.add_device_code("operator");
  for (std::size_t i = 0; i < files_.size(); ++i) {
    note_names(files_[i], i);
  }
  device_names_.close();
  const bool has_lasting_pragmas = std::ranges::any_of(
      files_, [](const File& file) { return names_lasting_pragma(file.clean); });
  for (File& file : files_) {
    for (Item& item : file.items) {
      item.has_pragma = item.has_pragma && has_lasting_pragmas;
      item.form = is_plainly_host(item) && !item.has_pragma ? first_form(item) : Form::whole;
      if (item.owner) {
        Item& owner = file.items[*item.owner];
        owner.has_pragma = owner.has_pragma || item.has_pragma;
        owner.has_probed_member = owner.has_probed_member || device_names_.probes(item.name);
      }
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

void HostCode::note_names(const File& file, std::size_t index) {
  for (const Item& item : file.items) {
    const auto text = std::string_view(file.clean).substr(item.begin, item.end - item.begin);
    const bool is_kept = item.kind != Kind::type && (item.keeps_body || !is_plainly_host(item));
    if (is_kept) {
      insert_words(kept_words_, text);
    }
    std::vector<std::string_view> names = item.other_names;
    names.push_back(item.name);
    const bool is_data =
        item.owner && item.kind == Kind::variable && !item.is_static && !item.is_enum;
    if (item.kind == Kind::function) {
      ++functions_[item.name];
    } else if (!is_data) {
      for (const std::string_view name : names) {
        scopes_[name].insert({item.scope == 0 ? 0 : index, item.scope});
      }
    }
    if (is_data || (item.owner && item.is_virtual)) {
      const Item& owner = file.items[*item.owner];
      names.push_back(owner.name);
      names.push_back(owner.other_names.front());
    }
    if (item.is_device) {
      device_names_.add_device_code(text);
    } else {
      device_names_.add_definition(names, is_kept ? text : text.substr(0, text.find('{')));
    }
  }
}

bool HostCode::is_used(const Item& item) const {
  const auto uses = [&](std::string_view name) { return device_names_.uses(name); };
  return uses(item.name) || std::ranges::any_of(item.other_names, uses);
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
  const bool is_named =
      (kept_words_.contains(function.name) || device_names_.probes(function.name)) &&
      function.name != "main";
  const bool is_redeclared = function.is_qualified && !function.is_specialization;
  return !is_redeclared && (function.owner || is_named) ? Form::declared : Form::absent;
}

/// Whether it is a `using space::name` for what was left out of that namespace, and no other scope
/// has the name.
bool HostCode::names_what_is_gone(const Item& item) const {
  if (!item.is_using || item.owner) {
    return false;
  }
  bool is_gone = false;
  for (const File& file : files_) {
    for (const Item& other : file.items) {
      if (&other == &item || other.owner ||
          (other.name != item.name && std::ranges::count(other.other_names, item.name) == 0)) {
        continue;
      }
      const std::string_view before = trim(std::string_view(file.clean).substr(0, other.scope));
      if (!before.ends_with(cat("namespace ", item.qualifier))) {
        return false;
      }
      is_gone = is_gone || other.form == Form::absent;
    }
  }
  return is_gone;
}

/// Whether code that needs the item would fail without it, and not find something else instead.
bool HostCode::can_remove(const File& file, const Item& item) const {
  if (item.kind == Kind::macro) {
    return !item.owner && !macros_.types.contains(item.name);
  }
  const bool is_constructor = item.owner && item.name == file.items[*item.owner].name;
  if ((item.owner || item.kind == Kind::function) && !is_constructor &&
      device_names_.probes(item.name)) {
    return false;
  }
  if (item.kind == Kind::function) {
    // Another overload, or the primary template, would compute a constant in its place.
    return !item.is_constexpr || is_constructor || !is_used(item) || functions_.at(item.name) == 1;
  }
  if (item.kind == Kind::variable && (item.is_specialization || item.has_arguments)) {
    return false;
  }
  if (item.is_specialization && is_used(item)) {
    // One for a host type cannot match what device code names, but one with a condition can.
    const auto text = std::string_view(file.clean).substr(item.begin, item.end - item.begin);
    const std::string_view head = text.substr(0, text.find('{'));
    if (contains(head, "(") || contains(head, "enable_if") || contains(head, "void_t") ||
        contains(head, "requires")) {
      return false;
    }
  }
  // A kernel's parameter may share a host variable's name, but only a constant can be read there.
  if ((item.kind == Kind::variable && !item.is_const && !item.is_enum) ||
      names_what_is_gone(item)) {
    return true;
  }
  // A base may be a library's, whose members the scan does not see.
  const bool may_hide = item.is_using || (item.owner && file.items[*item.owner].has_bases);
  const auto hides = [&](std::string_view name) {
    const auto scopes = scopes_.find(name);
    return device_names_.uses(name) &&
           (may_hide || (scopes != scopes_.end() && scopes->second.size() > 1));
  };
  return !hides(item.name) && std::ranges::none_of(item.other_names, hides);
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
  if (item.form == Form::absent || item.kind == Kind::assertion || clashes || item.has_pragma) {
    return false;
  }
  if (is_function && item.form == Form::whole && is_called_host && line == item.name_line) {
    form = first_form(item);
  } else if (item.form == Form::whole &&
             (item.is_device ||
              (is_function && (item.has_macro || device_functions_.contains(item.name))))) {
    return false;
  } else if (is_function && item.form < Form::declared && item.body != 0 &&
             (!item.is_qualified || (item.is_specialization && item.keeps_body))) {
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
    }
    // Without its body, a class seems to lack the member that device code asks about.
    const bool misleads = form == Form::declared ? target->has_probed_member && is_used(*target)
                                                 : !can_remove(file, *target);
    if (misleads || target->has_pragma) {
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

}  // namespace hone

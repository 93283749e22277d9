#include "source/host_code/declarations.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {
namespace {

using Kind = Declaration::Kind;

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_name(std::string_view token) {
  return !token.empty() && is_word_character(token[0]) && !is_digit(token[0]);
}

/// Parentheses after these hold no function's parameters.
bool is_attribute(std::string_view word) {
  return is_any(word, {"__attribute__", "__declspec", "__align__", "alignas", "__launch_bounds__",
                       "__cluster_dims__", "__maxnreg__", "decltype", "__typeof__", "_Pragma",
                       "__builtin_align__", "noexcept", "throw", "requires", "explicit"});
}

bool looks_like_macro(std::string_view word) {
  return word.size() > 3 && contains(word, "_") &&
         std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// What the tokens of a declaration have shown so far. Places are indices of tokens.
struct Reading {
  Declaration found;
  std::size_t members = 0;  ///< the brace that opens a class
  std::size_t bases = 0;
  int angles = 0;
  bool has_class_key = false;
  bool has_parameters = false;
  bool has_initializers = false;
  bool has_value = false;
  bool is_named = false;
  bool is_typedef = false;
};

class Scanner {
 public:
  Scanner(const std::vector<Token>& code, const MacroKinds& macros)
      : code_(code), macros_(macros) {}

  std::vector<Declaration> run() && {
    scan(0, code_.size(), std::nullopt);
    return std::move(declarations_);
  }

 private:
  [[nodiscard]] std::string_view text(std::size_t at) const {
    return at < code_.size() ? code_[at].text : "";
  }
  [[nodiscard]] std::size_t after(std::size_t at) const { return code_[at].last + 1; }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than max_nesting
  void scan(std::size_t at, std::size_t end, std::optional<std::size_t> owner) {
    const std::size_t scope = at == 0 ? 0 : code_[at - 1].at;
    while (at < end) {
      if (text(at) == ";" || (text(at) == "inline" && text(at + 1) == "namespace")) {
        ++at;
      } else if (is_any(text(at), {"public", "private", "protected"}) && text(at + 1) == ":") {
        at += 2;
      } else if (text(at) == "_Pragma" && text(at + 1) == "(" &&
                 names_lasting_pragma(text(at + 2))) {
        at = after(at + 1);
      } else if (const std::size_t brace = opening_of_scope(at, end); brace != 0) {
        scan(brace + 1, code_[brace].last, owner);
        at = after(brace);
      } else {
        Reading progress{.found = {.scope = scope, .owner = owner}};
        const std::size_t next = std::min(read(at, end, progress), end);
        record(progress.found, at, next);
        if (progress.members != 0) {
          scan(progress.members + 1, code_[progress.members].last, declarations_.size() - 1);
          record_variables(progress, next);
        }
        at = next;
      }
    }
  }

  /// The brace of a namespace or of extern "C", or 0.
  [[nodiscard]] std::size_t opening_of_scope(std::size_t at, std::size_t end) const {
    if (text(at) == "extern" && text(at + 1).starts_with('"')) {
      return text(at + 2) == "{" ? at + 2 : 0;
    }
    if (text(at) != "namespace") {
      return 0;
    }
    do {
      ++at;
    } while (at < end && text(at) != "namespace" && (is_name(text(at)) || text(at) == "::"));
    return text(at) == "{" ? at : 0;
  }

  void record(Declaration found, std::size_t first, std::size_t next) {
    const Token& last = code_[next - 1];
    found.begin = code_[first].at;
    found.end = last.at + last.text.size();
    found.first_line = code_[first].line;
    found.last_line = last.line;
    for (std::size_t at = first; at < next && found.kind != Kind::type; ++at) {
      // A __device__ lambda in a host function does not make that device code.
      const bool is_head = found.body == 0 || code_[at].at < found.body;
      found.is_device = found.is_device || (is_head && macros_.device.contains(text(at)));
      found.has_pragma = found.has_pragma || macros_.pragmas.contains(text(at));
    }
    if (found.kind != Kind::function) {
      add_other_names(found, first, next);
    }
    declarations_.push_back(std::move(found));
  }

  void add_other_names(Declaration& found, std::size_t first, std::size_t next) const {
    // An enumeration's braces and a macro's parentheses hold names; other brackets hold values.
    const bool enters = found.kind == Kind::macro || (found.is_enum && found.kind != Kind::type);
    for (std::size_t at = first + 1; at < next; at = enters ? at + 1 : after(at)) {
      if (is_name(text(at)) && is_any(text(at - 1), {",", "{", "("}) &&
          is_any(text(at + 1), {"=", ",", ";", "[", "{", "}", "(", ")"})) {
        found.other_names.push_back(text(at));
      }
    }
  }

  /// Those of `struct A {...} a, b;`, which can then go while the type stays.
  void record_variables(const Reading& progress, std::size_t next) {
    const std::size_t first = after(progress.members);
    const std::string_view name = text(first);
    if (!progress.is_typedef && !progress.found.owner && first + 1 < next && is_name(name) &&
        !name.starts_with("__") && !is_attribute(name) && !macros_.all.contains(name) &&
        text(first + 1) != "(") {
      record({.name = name, .scope = progress.found.scope, .is_const = progress.found.is_const},
             first, next - 1);
    }
  }

  /// Passes template<...>, extern "C" and [[attributes]].
  std::size_t skip_prefix(std::size_t at, std::size_t end, Declaration& found) const {
    while (at < end) {
      if (text(at) == "template" && text(at + 1) == "<") {
        found.is_specialization = found.is_specialization || text(at + 2) == ">";
        at += 2;
        for (int depth = 1; at < end && depth > 0 && text(at) != ";"; at = after(at)) {
          depth += text(at) == "<" && text(at + 1) != "<" && text(at - 1) != "<" ? 1 : 0;
          depth -= text(at) == ">" ? 1 : 0;
        }
      } else if (text(at) == "extern" && text(at + 1).starts_with('"')) {
        at += 2;
      } else if (text(at) == "[" || text(at) == "template") {
        at = after(at);
      } else {
        break;
      }
    }
    return at;
  }

  /// Returns the token after the declaration.
  std::size_t read(std::size_t at, std::size_t end, Reading& progress) const {
    Declaration& found = progress.found;
    if (macros_.statements.contains(text(at))) {
      found.kind = Kind::macro;
      found.name = text(at);
      return text(at + 1) == "(" ? after(at + 1) : at + 1;
    }
    at = skip_prefix(at, end, found);
    found.specifiers = code_[std::min(at, end - 1)].at;
    for (; at < end && text(at) != ";"; at = after(at)) {
      if (progress.has_value) {
        continue;
      }
      if (text(at) == "{") {
        if (read_brace(at, progress)) {
          return after(at);
        }
      } else if (text(at) == "operator" && !progress.has_parameters) {
        at = read_operator(at, end, progress);
      } else if (is_name(text(at))) {
        read_word(at, progress);
      } else {
        read_punctuation(at, progress);
      }
    }
    // What follows the braces of a class declares something else.
    if (progress.members != 0 && after(progress.members) != at) {
      found.body = 0;
    }
    return at + 1;
  }

  /// Whether these braces are a function's body.
  bool read_brace(std::size_t at, Reading& progress) const {
    Declaration& found = progress.found;
    if (found.kind == Kind::function) {
      if (progress.has_initializers && !is_any(text(at - 1), {")", "}", "."})) {
        return false;
      }
      found.body = progress.has_initializers ? found.body : code_[at].at;
      found.is_empty = text(at + 1) == "}";
      return true;
    }
    if (progress.has_class_key && !found.is_enum && progress.members == 0) {
      const bool can_declare = found.kind != Kind::alias && !found.name.empty();
      found.body = can_declare ? code_[progress.bases != 0 ? progress.bases : at].at : 0;
      progress.is_typedef = found.kind == Kind::alias;
      found.kind = Kind::type;
      found.has_bases = progress.bases != 0;
      found.other_names.push_back(found.name);  // a declarator may follow, and take its place
      progress.members = at;
      progress.is_named = false;
      progress.angles = 0;
    }
    return false;
  }

  /// Returns the last token of the operator's name.
  std::size_t read_operator(std::size_t at, std::size_t end, Reading& progress) const {
    take_name(at, progress);
    at += text(at + 1) == "(" ? 2 : 0;
    while (at + 1 < end && !is_any(text(at + 1), {"(", ";", "{"})) {
      ++at;
    }
    return at;
  }

  void take_name(std::size_t at, Reading& progress) const {
    Declaration& found = progress.found;
    found.has_macro = found.has_macro || looks_like_macro(found.name);
    found.is_qualified = text(at - (text(at - 1) == "~" ? 2 : 1)) == "::";
    found.qualifier = found.is_qualified ? found.name : "";
    found.name = text(at);
    found.name_line = code_[at].line;
    found.has_arguments = text(at + 1) == "<";
  }

  void read_word(std::size_t at, Reading& progress) const {
    Declaration& found = progress.found;
    const std::string_view word = text(at);
    found.is_virtual = found.is_virtual || is_any(word, {"virtual", "override", "final"});
    if (progress.angles > 0 || progress.has_parameters || progress.is_named || is_attribute(word) ||
        word == "final") {
      return;
    }
    found.is_constexpr = found.is_constexpr || macros_.constants.contains(word);
    found.is_const = found.is_const || found.is_constexpr || word == "const";
    found.is_static = found.is_static || word == "static";
    found.is_friend = found.is_friend || word == "friend";
    found.is_using = found.is_using || word == "using";
    found.is_enum = found.is_enum || word == "enum";
    if (is_any(word, {"typedef", "using", "namespace"})) {
      found.kind = Kind::alias;
    } else if (word == "static_assert") {
      found.kind = Kind::assertion;
    } else if (is_any(word, {"struct", "class", "union"})) {
      progress.has_class_key = true;
    } else {
      take_name(at, progress);
    }
  }

  void read_punctuation(std::size_t at, Reading& progress) const {
    Declaration& found = progress.found;
    const std::string_view token = text(at);
    if (token == "<" || token == ">") {
      progress.angles = std::max(0, progress.angles + (token == "<" ? 1 : -1));
      found.is_specialization =
          found.is_specialization || (progress.has_class_key && !progress.is_named &&
                                      !progress.has_parameters && progress.members == 0);
    } else if (progress.angles > 0) {
      return;
    } else if (token == "=") {
      progress.has_value = true;
      found.is_using = false;
      found.is_defaulted = is_any(text(at + 1), {"default", "delete"});
    } else if (token == ":" && !progress.has_parameters) {
      progress.is_named = true;
      progress.bases = at;
    } else if (token == ":" && !progress.has_initializers) {
      progress.has_initializers = true;
      found.body = code_[at].at;
    } else if (token == "(" && !progress.has_parameters && found.kind == Kind::variable &&
               !progress.is_named && !is_attribute(text(at - 1))) {
      read_parentheses(at, progress);
    }
  }

  void read_parentheses(std::size_t at, Reading& progress) const {
    const std::string_view first = text(at + 1);
    const std::string_view next = text(after(at));
    const bool is_macro = macros_.all.contains(text(at - 1)) || looks_like_macro(text(at - 1));
    if (is_macro && is_name(next) && !is_any(next, {"const", "noexcept", "override"})) {
      return;
    }
    progress.has_parameters = true;
    if (is_name(first) || is_any(first, {")", "::", ".", "["})) {
      progress.found.kind = Kind::function;
    } else if (first == "*" || first == "&") {
      progress.found.name = text(at + 2);
    }
  }

  const std::vector<Token>& code_;
  const MacroKinds& macros_;
  std::vector<Declaration> declarations_;
};

}  // namespace

bool names_lasting_pragma(std::string_view text) {
  return contains(text, "pack(") || contains(text, "pack (") || contains(text, "push_macro") ||
         contains(text, "pop_macro");
}

std::vector<Declaration> scan_declarations(const std::vector<Token>& code,
                                           const MacroKinds& macros) {
  return Scanner(code, macros).run();
}

}  // namespace hone

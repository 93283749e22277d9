#include "source/symbol_uses.hpp"

#include <algorithm>
#include <deque>

#include "source/lexing.hpp"
#include "source/tokens.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Code = std::vector<Token>;

/// A function or macro that takes a variable as the CUDA runtime's symbol.
struct SymbolCall {
  std::string_view name;
  std::size_t argument = 0;
  bool writes = false;
  bool reads = false;
  std::string_view runtime_name = name;

  friend bool operator==(const SymbolCall&, const SymbolCall&) = default;
};

std::vector<SymbolCall> runtime_calls() {
  return {{"cudaMemcpyToSymbol", 0, true, false},
          {"cudaMemcpyToSymbolAsync", 0, true, false},
          {"cudaGraphAddMemcpyNodeToSymbol", 4, true, false},
          {"cudaGraphMemcpyNodeSetParamsToSymbol", 1, true, false},
          {"cudaGraphExecMemcpyNodeSetParamsToSymbol", 2, true, false},
          {"cudaMemcpyFromSymbol", 1, false, true},
          {"cudaMemcpyFromSymbolAsync", 1, false, true},
          {"cudaGraphAddMemcpyNodeFromSymbol", 5, false, true},
          {"cudaGraphMemcpyNodeSetParamsFromSymbol", 2, false, true},
          {"cudaGraphExecMemcpyNodeSetParamsFromSymbol", 3, false, true},
          {"cudaGetSymbolAddress", 1, true, true}};
}

bool is_identifier(const Token& token) {
  return is_word_character(token.text.front()) && !is_digit(token.text.front());
}

bool is_at(const Code& code, std::size_t at, std::string_view text) {
  return at < code.size() && code[at].text == text;
}

/// The identifiers of each argument or parameter in the brackets that open at `open`.
std::vector<std::vector<std::string_view>> arguments_at(const Code& code, std::size_t open) {
  std::vector<std::vector<std::string_view>> arguments(1);
  for (std::size_t at = open + 1; at < code[open].last; at = code[at].last + 1) {
    if (code[at].text == ",") {
      arguments.emplace_back();
    }
    for (std::size_t inner = at; code[at].text != "[" && inner <= code[at].last; ++inner) {
      if (is_identifier(code[inner])) {
        arguments.back().push_back(code[inner].text);
      }
    }
  }
  return arguments;
}

/// Where the parameters open of the innermost function or macro around `at` that has this one.
std::size_t parameters_with(const Code& code, std::size_t at, std::string_view name,
                            bool is_macro) {
  for (std::size_t open = at; open-- > 1;) {
    if (code[open].text != "(" || !is_identifier(code[open - 1])) {
      continue;
    }
    std::size_t body = code[open].last + 1;
    while (body < at && is_identifier(code[body])) {
      ++body;
    }
    const bool is_around =
        (is_macro && open == 1) || (body < at && code[body].text == "{" && code[body].last > at);
    if (is_around && std::ranges::any_of(arguments_at(code, open), [&](const auto& words) {
          return !words.empty() && words.back() == name;
        })) {
      return open;
    }
  }
  return 0;
}

/// Notes what the calls name. A function that passes on its own parameter is such a call too.
void follow_call(const Code& code, bool is_macro, const SymbolCall& call,
                 std::vector<SymbolCall>& calls, SymbolUses& uses) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].text != call.name || !is_at(code, at + 1, "(")) {
      continue;
    }
    const auto arguments = arguments_at(code, at + 1);
    for (const std::string_view word : call.argument < arguments.size()
                                           ? arguments[call.argument]
                                           : std::vector<std::string_view>{}) {
      const std::size_t open = parameters_with(code, at, word, is_macro);
      if (open == 0 || code[open - 1].text == "if" || code[open - 1].text == "for") {
        if (call.writes) {
          uses.host_writes.emplace(word, call.runtime_name);
        }
        if (call.reads) {
          uses.host_reads.emplace(word, call.runtime_name);
        }
        continue;
      }
      const auto parameters = arguments_at(code, open);
      const auto position = std::ranges::find_if(
          parameters, [&](const auto& words) { return !words.empty() && words.back() == word; });
      const SymbolCall outer{code[open - 1].text,
                             static_cast<std::size_t>(position - parameters.begin()), call.writes,
                             call.reads, call.runtime_name};
      if (std::ranges::count(calls, outer) == 0) {
        calls.push_back(outer);
      }
    }
  }
}

/// Of the declarations outside functions and classes.
void find_initialized(const Code& code, SymbolUses& uses) {
  bool opens_scope = false;
  for (std::size_t at = 0; at < code.size();) {
    const Token& token = code[at];
    if (token.text == "{" && opens_scope) {
      opens_scope = false;
      ++at;
      continue;
    }
    opens_scope = token.text != ";" && (opens_scope || token.text == "namespace" ||
                                        (token.text.starts_with('"') && is_at(code, at + 1, "{")));
    at = token.last + 1;
    if (!is_identifier(token) || opens_scope) {
      continue;
    }
    std::size_t next = at;
    while (is_at(code, next, "[") ||
           (is_at(code, next + 1, "(") && code[next].text.starts_with("__"))) {
      next = code[code[next].text == "[" ? next : next + 1].last + 1;
    }
    if (is_at(code, next, "=") || is_at(code, next, "{") || is_at(code, next, "(")) {
      uses.initialized.emplace(token.text);
    }
    // A pointer to a function or to an array has its name in brackets.
    if (is_at(code, at, "(") && is_at(code, at + 1, "*")) {
      next = code[at].last + 1;
      if (next < code.size() && is_at(code, code[next].last + 1, "=")) {
        const auto words = arguments_at(code, at).front();
        uses.initialized.insert(words.begin(), words.end());
      }
    }
  }
}

}  // namespace

SymbolUses find_symbol_uses(const Source& source) {
  SymbolUses uses;
  std::deque<std::string> texts;
  std::vector<std::pair<Code, bool>> pieces;
  for (const SourceFile& file : source.files) {
    const std::string& clean = texts.emplace_back(blank_comments(file.text));
    Tokens tokens = tokenize(file.text, clean);
    for (const std::string_view macro : tokens.macros) {
      pieces.emplace_back(tokenize(macro, macro).code, true);
    }
    find_initialized(tokens.code, uses);
    pieces.emplace_back(std::move(tokens.code), false);
    const auto words = words_of(clean);
    for (const std::string_view word : std::set(words.begin(), words.end())) {
      uses.mentioned.emplace(word);
    }
  }
  std::vector<SymbolCall> calls = runtime_calls();
  for (std::size_t next = 0; next < calls.size(); ++next) {
    if (const SymbolCall call = calls[next]; uses.mentioned.contains(std::string(call.name))) {
      for (const auto& [code, is_macro] : pieces) {
        follow_call(code, is_macro, call, calls, uses);
      }
    }
  }
  return uses;
}

}  // namespace hone

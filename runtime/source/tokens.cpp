#include "source/tokens.hpp"

#include <algorithm>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

/// An #if with its branches.
struct Conditional {
  std::ptrdiff_t depth = 0;  ///< of brackets, at its start
  bool is_skipping = false;
  bool is_within_skipped = false;
};

class Tokenizer {
 public:
  Tokenizer(std::string_view text, std::string_view clean) : text_(text), clean_(clean) {}

  Tokens run() && {
    if (text_.size() > max_scanned_bytes) {
      tokens_.refusal = cat("it is larger than ", byte_count(max_scanned_bytes));
    }
    for (std::size_t at = 0; at < clean_.size() && tokens_.refusal.empty();) {
      const std::size_t end = std::min(clean_.find('\n', at), clean_.size());
      const std::string_view line = clean_.substr(at, end - at);
      if (trim(line).starts_with('#')) {
        tokens_.directives.emplace_back(at + line.find('#'), end);
        read_directive(line, end);
      } else if (!is_skipping()) {
        read_code(at, end);
      }
      at = end + 1;
    }
    if (tokens_.refusal.empty()) {
      tokens_.refusal = pair_brackets();
    }
    if (!tokens_.refusal.empty()) {
      tokens_.code.clear();
    }
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] bool is_skipping() const { return !open_.empty() && open_.back().is_skipping; }

  std::size_t line_at(std::size_t at) {
    line_ += std::ranges::count(text_.substr(counted_, at - counted_), '\n');
    counted_ = at;
    return line_;
  }

  void read_directive(std::string_view line, std::size_t end) {
    if (directive(line, "if") || directive(line, "ifdef") || directive(line, "ifndef")) {
      open_.push_back({depth_, is_skipping() || directive(line, "if") == "0", is_skipping()});
    } else if (!open_.empty() && (directive(line, "else") || directive(line, "elif"))) {
      open_.back().is_skipping = open_.back().is_within_skipped || depth_ != open_.back().depth;
    } else if (!open_.empty() && directive(line, "endif")) {
      open_.pop_back();
    } else if (const auto macro = directive(line, "define")) {
      tokens_.macros.push_back(*macro);
    } else if (const auto number = parse_integer(directive(line, "line").value_or(""))) {
      counted_ = end;
      line_ = static_cast<std::size_t>(*number) - 1;
    }
  }

  void read_code(std::size_t at, std::size_t end) {
    while (at < end) {
      std::size_t next = std::min(end_of_token(clean_, at), end);
      if (const auto pair = clean_.substr(at, 2); pair == "::" || pair == "->") {
        next = at + 2;
      }
      if (!is_space(clean_[at])) {
        tokens_.code.push_back(
            {clean_.substr(at, next - at), at, line_at(at), tokens_.code.size()});
        depth_ += contains(openers, tokens_.code.back().text.substr(0, 1)) ? 1 : 0;
        depth_ -= contains(closers, tokens_.code.back().text.substr(0, 1)) ? 1 : 0;
      }
      at = next;
    }
  }

  std::string pair_brackets() {
    std::vector<Token*> unclosed;
    for (Token& token : tokens_.code) {
      const std::size_t kind = closers.find(token.text[0]);
      if (contains(openers, token.text.substr(0, 1))) {
        unclosed.push_back(&token);
        if (unclosed.size() > max_nesting) {
          return cat("brackets nest more than ", max_nesting, " deep on line ", token.line);
        }
      } else if (kind != std::string_view::npos) {
        if (unclosed.empty() || unclosed.back()->text[0] != openers[kind]) {
          return unpaired(token);
        }
        unclosed.back()->last = token.last;
        unclosed.pop_back();
      }
    }
    return unclosed.empty() ? "" : unpaired(*unclosed.back());
  }

  static std::string unpaired(const Token& token) {
    return cat("the '", token.text, "' on line ", token.line,
               " has no partner, or has one only in a macro or in some #if branches");
  }

  std::string_view text_;
  std::string_view clean_;
  Tokens tokens_;
  std::vector<Conditional> open_;
  std::ptrdiff_t depth_ = 0;
  std::size_t line_ = 1;
  std::size_t counted_ = 0;
};

}  // namespace

Tokens tokenize(std::string_view text, std::string_view clean) {
  return Tokenizer(text, clean).run();
}

std::vector<std::string_view> words_of(std::string_view clean) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < clean.size();) {
    const std::size_t end = end_of_token(clean, at);
    if (is_word_character(clean[at]) && !is_digit(clean[at])) {
      words.push_back(clean.substr(at, end - at));
    }
    at = end;
  }
  return words;
}

}  // namespace hone

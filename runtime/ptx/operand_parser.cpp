#include "ptx/operand_parser.hpp"

#include "ptx/module.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

// Whatever walks an operand recurses, and so does its destructor.
constexpr int deepest_operand = 64;

Operand read_operand(Lexer& lexer, int depth);

Operand read_bracketed(Lexer& lexer, Operand::Kind kind, std::string_view closer, int depth) {
  if (depth == deepest_operand) {
    lexer.fail("fewer brackets within one another");
  }
  lexer.take();
  Operand group{kind};
  if (!lexer.is_at(closer)) {
    do {
      group.parts.push_back(read_operand(lexer, depth + 1));
    } while (lexer.accept(","));
  }
  lexer.expect(closer);
  if (kind == Operand::Kind::address && lexer.is_at(".unified")) {
    group.text = lexer.take();
  }
  return group;
}

bool is_number(const Token& token) {
  return token.kind == Token::Kind::number ||
         (token.kind == Token::Kind::dotted && is_digit(token.text[1]));
}

Operand read_term(Lexer& lexer, int depth) {
  if (is_number(lexer.next())) {
    return {Operand::Kind::number, std::string(lexer.take())};
  }
  if (lexer.is_at(Token::Kind::word) || lexer.is_at(Token::Kind::dotted)) {
    Operand name{Operand::Kind::name, std::string(lexer.take())};
    // After a space it may be the next directive, since most end with no semicolon.
    while (lexer.is_at(Token::Kind::dotted) && !lexer.next().follows_space) {
      name.text += lexer.take();
    }
    return name;
  }
  if (lexer.is_at(Token::Kind::string)) {
    return {Operand::Kind::string, std::string(lexer.take())};
  }
  if (lexer.is_at("[")) {
    return read_bracketed(lexer, Operand::Kind::address, "]", depth);
  }
  if (lexer.is_at("{")) {
    return read_bracketed(lexer, Operand::Kind::vector, "}", depth);
  }
  if (lexer.is_at("(")) {
    return read_bracketed(lexer, Operand::Kind::list, ")", depth);
  }
  lexer.fail("an operand");
}

bool is_prefix(const Token& token) {
  return token.kind == Token::Kind::symbol && is_one_of(token.text, {"-", "+", "!", "~"});
}

/// "=" is for the fields of a sampler.
bool is_infix(const Token& token) {
  return token.kind == Token::Kind::symbol &&
         is_one_of(token.text, {"+", "-",  "|",  "*",  "/",  "%",  "&",  "^", "<<", ">>", "<",
                                ">", "<=", ">=", "==", "!=", "&&", "||", "?", ":",  "="});
}

bool is_cast(const Operand& term) {
  return term.kind == Operand::Kind::list && term.parts.size() == 1 &&
         is_one_of(term.parts.front().text, {".s64", ".u64"});
}

/// Adds a term with the operators and casts before it, and the brackets after it.
void add_factor(Lexer& lexer, int depth, std::vector<Operand>& parts) {
  do {
    bool is_negated = false;
    while (is_prefix(lexer.next())) {
      is_negated = lexer.is_at("-");
      parts.push_back({Operand::Kind::symbol, std::string(lexer.take())});
    }
    if (is_negated && is_number(lexer.next())) {
      parts.back() = {Operand::Kind::number, '-' + std::string(lexer.take())};
    } else {
      parts.push_back(read_term(lexer, depth));
    }
  } while (is_cast(parts.back()));
  while (lexer.is_at("(") || lexer.is_at("[")) {
    parts.push_back(read_term(lexer, depth));
  }
}

Operand read_operand(Lexer& lexer, int depth) {
  std::vector<Operand> parts;
  add_factor(lexer, depth, parts);
  while (is_infix(lexer.next())) {
    parts.push_back({Operand::Kind::symbol, std::string(lexer.take())});
    add_factor(lexer, depth, parts);
  }
  if (parts.size() == 1) {
    return std::move(parts.front());
  }
  return {Operand::Kind::expression, "", std::move(parts)};
}

}  // namespace

Operand parse_term(Lexer& lexer) { return read_term(lexer, 0); }

Operand parse_operand(Lexer& lexer) { return read_operand(lexer, 0); }

}  // namespace hone::ptx

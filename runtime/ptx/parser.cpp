#include "ptx/parser.hpp"

#include "ptx/lexer.hpp"
#include "ptx/operand_parser.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

// Each name of a declaration gets its own copy of them.
constexpr std::size_t most_qualifiers = 16;
constexpr std::int64_t most_numbered_labels = 4096;

bool starts_declaration(std::string_view word) {
  return is_one_of(
      word.substr(0, word.find(':')),
      {".reg", ".param", ".local", ".shared", ".global", ".const", ".tex", ".sreg", ".visible",
       ".extern", ".weak", ".common", ".entry", ".func", ".callprototype", ".align", ".attribute"});
}

bool declares_function(const std::vector<Directive>& qualifiers) {
  return std::ranges::any_of(qualifiers, [](const Directive& qualifier) {
    return is_one_of(qualifier.name, {".entry", ".func", ".callprototype"});
  });
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module read_module() {
    Module module;
    while (!lexer_.is_at(Token::Kind::end)) {
      if (lexer_.accept(".section")) {
        module.items.emplace_back(read_section());
      } else if (starts_declaration(lexer_.next().text)) {
        add_definition(module.items);
      } else if (!lexer_.accept(";")) {
        module.items.emplace_back(read_statement_directive());
      }
    }
    return module;
  }

 private:
  std::string read_name() { return std::string(lexer_.expect(Token::Kind::word, "a name")); }

  [[nodiscard]] bool is_at_literal() const {
    return lexer_.is_at(Token::Kind::number) || lexer_.is_at(Token::Kind::string);
  }

  /// No statement starts with a literal, so those that follow are the argument's too.
  Operand read_argument() {
    Operand first = parse_operand(lexer_);
    if (first.text != "function_name" && !is_at_literal()) {
      return first;
    }
    Operand words{Operand::Kind::words};
    words.parts.push_back(std::move(first));
    do {
      words.parts.push_back(parse_operand(lexer_));
    } while (is_at_literal());
    return words;
  }

  void add_arguments(Directive& directive) {
    do {
      directive.arguments.push_back(read_argument());
    } while (lexer_.accept(","));
  }

  Directive read_directive() {
    Directive directive{std::string(lexer_.expect(Token::Kind::dotted, "a directive"))};
    if (is_at_literal() || lexer_.is_at(Token::Kind::word)) {
      add_arguments(directive);
    }
    return directive;
  }

  /// The 9 of `%r<9>`.
  std::optional<std::int64_t> read_count(std::int64_t most) {
    if (!lexer_.accept("<")) {
      return std::nullopt;
    }
    const auto count = Operand{Operand::Kind::number, std::string(lexer_.next().text)}.integer();
    if (!count || *count < 0 || *count > most) {
      lexer_.fail(cat("a count of at most ", most));
    }
    lexer_.take();
    lexer_.expect(">");
    return count;
  }

  /// `L<2>` becomes `L0, L1`.
  Directive read_branch_targets() {
    Directive table{std::string(lexer_.take())};
    do {
      const std::string name = read_name();
      const auto count = read_count(most_numbered_labels);
      for (std::int64_t number = 0; number < count.value_or(1); ++number) {
        table.arguments.push_back({Operand::Kind::name, count ? cat(name, number) : name});
      }
    } while (lexer_.accept(","));
    if (table.arguments.empty()) {
      lexer_.fail("a label");
    }
    return table;
  }

  Directive read_statement_directive() {
    Directive directive = lexer_.is_at(".branchtargets") ? read_branch_targets() : read_directive();
    directive.has_semicolon = lexer_.accept(";");
    return directive;
  }

  Section read_section() {
    Section section{std::string(lexer_.expect(Token::Kind::dotted, "a section's name"))};
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      if (lexer_.is_at(Token::Kind::word)) {
        section.lines.emplace_back(Label{read_name()});
        lexer_.expect(":");
      } else {
        Directive data{std::string(lexer_.expect(Token::Kind::dotted, "data or '}'"))};
        add_arguments(data);
        section.lines.emplace_back(std::move(data));
      }
    }
    return section;
  }

  std::vector<Directive> read_qualifiers() {
    std::vector<Directive> qualifiers;
    do {
      Directive& qualifier = qualifiers.emplace_back();
      qualifier.name = lexer_.expect(Token::Kind::dotted, "a state space or a type");
      if (lexer_.is_at(Token::Kind::number) ||
          (qualifier.name == ".attribute" && lexer_.is_at("("))) {
        qualifier.arguments.push_back(parse_term(lexer_));
      }
    } while (lexer_.is_at(Token::Kind::dotted) && qualifiers.size() < most_qualifiers);
    return qualifiers;
  }

  Declaration read_declaration(std::vector<Directive> qualifiers) {
    Declaration declaration{std::move(qualifiers), read_name()};
    declaration.count = read_count(INT64_MAX);
    while (lexer_.is_at("[")) {
      declaration.dimensions.push_back(parse_term(lexer_));
    }
    if (lexer_.accept("=")) {
      declaration.initializer = parse_operand(lexer_);
    }
    return declaration;
  }

  void add_declarations(const std::vector<Directive>& qualifiers, auto& scope) {
    do {
      scope.emplace_back(read_declaration(qualifiers));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Declaration> read_parameters() {
    std::vector<Declaration> parameters;
    if (lexer_.accept("(") && !lexer_.accept(")")) {
      do {
        parameters.push_back(read_declaration(read_qualifiers()));
      } while (lexer_.accept(","));
      lexer_.expect(")");
    }
    return parameters;
  }

  Prototype read_prototype(std::vector<Directive> qualifiers) {
    Prototype prototype{std::move(qualifiers)};
    prototype.results = read_parameters();
    prototype.name = read_name();
    prototype.parameters = read_parameters();
    while (lexer_.is_at(Token::Kind::dotted)) {
      // After any other, a semicolon ends the prototype.
      prototype.directives.push_back(lexer_.is_at(".pragma") ? read_statement_directive()
                                                             : read_directive());
    }
    return prototype;
  }

  void add_definition(std::vector<Item>& items) {
    std::vector<Directive> qualifiers = read_qualifiers();
    if (!declares_function(qualifiers)) {
      add_declarations(qualifiers, items);
      return;
    }
    Prototype prototype = read_prototype(std::move(qualifiers));
    if (lexer_.accept(";")) {
      items.emplace_back(std::move(prototype));
    } else {
      items.emplace_back(Function{std::move(prototype), read_body()});
    }
  }

  std::vector<Statement> read_body() {
    std::vector<Statement> body;
    lexer_.expect("{");
    for (std::size_t depth = 1;;) {
      if (lexer_.accept("{")) {
        ++depth;
        body.emplace_back(Brace::open);
      } else if (lexer_.accept("}")) {
        if (--depth == 0) {
          return body;
        }
        body.emplace_back(Brace::close);
      } else if (!lexer_.accept(";")) {
        add_statement(body);
      }
    }
  }

  void add_statement(std::vector<Statement>& body) {
    if (!lexer_.is_at(Token::Kind::dotted)) {
      body.push_back(read_label_or_instruction());
    } else if (!starts_declaration(lexer_.next().text)) {
      body.emplace_back(read_statement_directive());
    } else if (auto qualifiers = read_qualifiers(); declares_function(qualifiers)) {
      body.emplace_back(read_prototype(std::move(qualifiers)));
      lexer_.expect(";");
    } else {
      add_declarations(qualifiers, body);
    }
  }

  /// No directive can follow one, so `%tid .x` is one name.
  Operand read_instruction_operand() {
    Operand operand = parse_operand(lexer_);
    Operand& last = operand.kind == Operand::Kind::expression ? operand.parts.back() : operand;
    while (last.kind == Operand::Kind::name && lexer_.is_at(Token::Kind::dotted)) {
      last.text += lexer_.take();
    }
    return operand;
  }

  Statement read_label_or_instruction() {
    Instruction instruction;
    if (lexer_.accept("@")) {
      const bool is_negated = lexer_.accept("!");
      instruction.predicate = {read_name(), is_negated};
    }
    instruction.opcode = lexer_.expect(Token::Kind::word, "an instruction");
    if (!instruction.predicate && lexer_.accept(":")) {
      return Label{std::move(instruction.opcode)};
    }
    while (lexer_.is_at(Token::Kind::dotted)) {
      instruction.opcode += lexer_.take();
    }
    if (!lexer_.is_at(";")) {
      do {
        instruction.operands.push_back(read_instruction_operand());
      } while (lexer_.accept(","));
    }
    lexer_.expect(";");
    return instruction;
  }

  Lexer lexer_;
};

}  // namespace

Module parse(std::string_view text) {
  Module module = Parser(text).read_module();
  interpret(module);
  return module;
}

}  // namespace hone::ptx

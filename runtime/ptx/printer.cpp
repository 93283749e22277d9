#include "ptx/printer.hpp"

namespace hone::ptx {
namespace {

class Printer {
 public:
  std::string text_of(const Module& module) && {
    add_lines(module.items);
    return std::move(text_);
  }

 private:
  void add_all(const auto& pieces, std::string_view separator) {
    for (const auto& piece : pieces) {
      text_ += &piece == pieces.data() ? "" : separator;
      add(piece);
    }
  }

  void add_list(char opener, const auto& pieces, char closer) {
    text_ += opener;
    add_all(pieces, ", ");
    text_ += closer;
  }

  void add(const Operand& operand) {
    switch (operand.kind) {
      case Operand::Kind::name:
      case Operand::Kind::number:
      case Operand::Kind::string:
      case Operand::Kind::symbol:
        break;
      // Without spaces, `7 % 4` would hold a register, and `1e + 4` would be one number.
      case Operand::Kind::expression:
      case Operand::Kind::words:
        add_all(operand.parts, " ");
        break;
      case Operand::Kind::address:
        add_list('[', operand.parts, ']');
        break;
      case Operand::Kind::vector:
        add_list('{', operand.parts, '}');
        break;
      case Operand::Kind::list:
        add_list('(', operand.parts, ')');
        break;
    }
    text_ += operand.text;
  }

  void add(const Directive& directive) {
    text_ += directive.name;
    text_ += directive.arguments.empty() ? "" : " ";
    add_all(directive.arguments, ", ");
    text_ += directive.has_semicolon ? ";" : "";
  }

  void add(const Declaration& declaration) {
    add_all(declaration.qualifiers, " ");
    text_ += ' ' + declaration.name;
    if (declaration.count) {
      text_ += '<' + std::to_string(*declaration.count) + '>';
    }
    add_all(declaration.dimensions, "");
    if (declaration.initializer) {
      text_ += " = ";
      add(*declaration.initializer);
    }
  }

  void add(const Prototype& prototype) {
    add_all(prototype.qualifiers, " ");
    if (!prototype.results.empty()) {
      text_ += ' ';
      add_list('(', prototype.results, ')');
    }
    text_ += ' ' + prototype.name;
    add_list('(', prototype.parameters, ')');
    text_ += prototype.directives.empty() ? "" : " ";
    add_all(prototype.directives, " ");
  }

  void add(const Instruction& instruction) {
    if (const auto& predicate = instruction.predicate) {
      text_ += (predicate->is_negated ? "@!" : "@") + predicate->name + ' ';
    }
    text_ += instruction.opcode;
    text_ += instruction.operands.empty() ? "" : " ";
    add_all(instruction.operands, ", ");
  }

  void add(const Label& label) { text_ += label.name + ':'; }

  void add(Brace brace) { text_ += brace == Brace::open ? '{' : '}'; }

  void add(const Function& function) {
    add(static_cast<const Prototype&>(function));
    add_braced(function.body);
  }

  void add(const Section& section) {
    text_ += ".section " + section.name;
    add_braced(section.lines);
  }

  void add_braced(const auto& lines) {
    text_ += "\n{\n";
    add_lines(lines, "\t");
    text_ += '}';
  }

  void add_lines(const auto& lines, std::string_view indent = "") {
    const auto add_line = [&]<class Line>(const Line& line) {
      constexpr bool needs_semicolon = std::is_same_v<Line, Instruction> ||
                                       std::is_same_v<Line, Declaration> ||
                                       std::is_same_v<Line, Prototype>;
      text_ += std::is_same_v<Line, Label> ? "" : indent;
      this->add(line);
      text_ += needs_semicolon ? ";\n" : "\n";
    };
    for (const auto& line : lines) {
      std::visit(add_line, line);
    }
  }

  std::string text_;
};

}  // namespace

std::string print(const Module& module) { return Printer().text_of(module); }

}  // namespace hone::ptx

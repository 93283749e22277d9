#include "ptx/units.hpp"

#include <set>

#include "ptx/analyses/global_uses.hpp"
#include "support/demangle.hpp"

namespace hone::ptx {
namespace {

/// An item's name and qualifiers.
struct Symbol {
  std::string name;
  std::vector<Directive> qualifiers;

  [[nodiscard]] bool has(std::string_view qualifier) const {
    return find_directive(qualifiers, qualifier) != nullptr;
  }
  /// Dynamic shared memory is declared so too.
  [[nodiscard]] bool is_external() const { return has(".extern") && !has(".shared"); }
};

/// It has no name for an item that is no function or variable.
Symbol symbol_of(const Item& item) {
  return std::visit(
      [](const auto& one) {
        if constexpr (requires { one.qualifiers; }) {
          return Symbol{one.name, one.qualifiers};
        } else {
          return Symbol();
        }
      },
      item);
}

class Renamer {
 public:
  Renamer(std::set<std::string> names, std::size_t file) : names_(std::move(names)), file_(file) {}

  void operator()(std::string& name) const {
    name = names_.contains(name) ? linked_symbol(file_, name) : name;
  }
  void operator()(Operand& operand) const {
    if (operand.kind == Operand::Kind::name) {
      (*this)(operand.text);
    }
    std::ranges::for_each(operand.parts, std::cref(*this));
  }
  void operator()(Directive& directive) const {
    std::ranges::for_each(directive.arguments, std::cref(*this));
  }
  void operator()(Instruction& instruction) const {
    std::ranges::for_each(instruction.operands, std::cref(*this));
  }
  void operator()(Declaration& declaration) const {
    (*this)(declaration.name);
    if (declaration.initializer) {
      (*this)(*declaration.initializer);
    }
  }
  void operator()(Prototype& prototype) const { (*this)(prototype.name); }
  void operator()(Function& function) const {
    (*this)(function.name);
    visit_all(function.body);
  }
  void operator()(Section& section) const { visit_all(section.lines); }
  void operator()(const Label& /*label*/) const {}
  void operator()(Brace /*brace*/) const {}

  void visit_all(auto& variants) const {
    for (auto& variant : variants) {
      std::visit(*this, variant);
    }
  }

 private:
  std::set<std::string> names_;
  std::size_t file_;
};

}  // namespace

bool has_externals(const Module& module) {
  return std::ranges::any_of(module.items, [](const Item& item) {
    const Symbol symbol = symbol_of(item);
    return symbol.is_external() &&
           !is_one_of(symbol.name, {"vprintf", "malloc", "free", "__assertfail"});
  });
}

void mark_as_linked(Module& module, std::size_t file) {
  std::set<std::string> own;
  for (const Item& item : module.items) {
    const Symbol symbol = symbol_of(item);
    if (!symbol.name.empty() && !is_compilers_own(symbol.name) &&
        std::ranges::none_of(symbol.qualifiers, [](const Directive& qualifier) {
          return is_one_of(qualifier.name, {".visible", ".weak", ".extern", ".common"});
        })) {
      own.insert(symbol.name);
    }
  }
  Renamer(std::move(own), file).visit_all(module.items);
}

Module merged(Module first, std::span<const Module> others) {
  for (const Module& other : others) {
    std::ranges::copy_if(other.items, std::back_inserter(first.items),
                         [](const Item& item) { return !symbol_of(item).name.empty(); });
  }
  // Each file that uses an inline function or variable has a weak copy of it.
  const auto defines = [](const Item& item) {
    return !std::holds_alternative<Prototype>(item) && !symbol_of(item).has(".extern");
  };
  std::set<std::string> defined;
  std::erase_if(first.items, [&](const Item& item) {
    const Symbol symbol = symbol_of(item);
    return defines(item) && !defined.insert(symbol.name).second && symbol.has(".weak");
  });
  std::erase_if(first.items, [&](const Item& item) {
    return symbol_of(item).is_external() && defined.contains(symbol_of(item).name);
  });
  interpret(first);
  return first;
}

}  // namespace hone::ptx

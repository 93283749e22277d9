#include "ptx/analyses/inferred_types.hpp"

#include <map>
#include <set>

#include "model/source.hpp"
#include "ptx/analyses/dataflow.hpp"
#include "ptx/parameter_loads.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

class TypeInference {
 public:
  TypeInference(const ptx::Module& module, const ptx::Function& kernel)
      : kernel_(kernel), functions_(ptx::each<ptx::Function>(module.items)), flow_(functions_) {
    for (const ptx::Instruction* instruction : ptx::each<ptx::Instruction>(kernel.body)) {
      if (instruction->opcode.starts_with("cvta.to.global")) {
        pointers_.insert(instruction->operands.back().text);
      }
      for (const auto& [load, target] : ptx::parameter_words(kernel, *instruction)) {
        Word& word = words_[load.position][load.offset];
        word.type = load.type.size >= word.type.size ? load.type : word.type;
        word.registers.push_back(target);
      }
    }
  }

  Signature run(const std::vector<std::string>& variables) && {
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
      signature_.parameters.push_back({cat("arg", i + 1), type_of_parameter(i)});
    }
    for (std::size_t i = 0; i < variables.size(); ++i) {
      signature_.globals.push_back({address_slot(i), pointer_to(flow_.uses_of(variables[i]))});
    }
    return std::move(signature_);
  }

 private:
  /// What is loaded from one place in a parameter.
  struct Word {
    ptx::ScalarType type;
    std::vector<const ptx::Operand*> registers;
  };

  TypeId add(Type type) {
    signature_.types.push_back(std::move(type));
    return static_cast<TypeId>(signature_.types.size() - 1);
  }

  TypeId number(ptx::ScalarType type) {
    const bool is_real = type.kind == 'f' && type.size >= 4;
    // PTX does not say which integers are signed, and most are.
    return add({is_real ? TypeKind::floating : TypeKind::signed_integer,
                cat(is_real ? "float" : "int", 8 * type.size), type.size});
  }

  [[nodiscard]] std::set<ptx::ScalarType> accessed_through(
      std::vector<ptx::Dataflow::Value> sources) const {
    const ptx::Dataflow::Reach reach = flow_.reach(std::move(sources));
    std::set<ptx::ScalarType> types;
    ptx::each_instruction(functions_, [&](const auto& function, const auto& instruction) {
      for (const ptx::Access& access : instruction.meaning.accesses) {
        if ((access.may_be_global() || access.space == ptx::StateSpace::constant) &&
            reach.includes(function, instruction.operands[access.operand])) {
          const ptx::ScalarType type = ptx::scalar_type(instruction.opcode);
          types.insert({type.kind == 'f' ? 'f' : 's', type.size});
        }
      }
    });
    return types;
  }

  /// Memory that is used in more than one way is plain bytes.
  TypeId pointer_to(std::vector<ptx::Dataflow::Value> sources) {
    const auto types = accessed_through(std::move(sources));
    const TypeId target =
        types.size() == 1 && types.begin()->size != 0 ? number(*types.begin()) : unknown_type;
    return add({TypeKind::pointer, signature_.types[target].name + '*', 8, target});
  }

  /// A member may be taken for a pointer on less evidence: one that leads nowhere is passed over.
  TypeId type_of_word(const Word& word, bool is_member) {
    std::vector<ptx::Dataflow::Value> values;
    bool is_pointer = false;
    for (const ptx::Operand* target : word.registers) {
      std::ranges::copy(flow_.values(kernel_, *target), std::back_inserter(values));
      is_pointer |= pointers_.contains(target->text);
    }
    const bool may_be_pointer = word.type.size == 8 && word.type.kind != 'f';
    return may_be_pointer && (is_pointer || (is_member && !accessed_through(values).empty()))
               ? pointer_to(std::move(values))
               : number(word.type);
  }

  TypeId type_of_parameter(std::size_t position) {
    const ptx::Declaration& parameter = kernel_.parameters[position];
    const std::uint64_t size = parameter.size();
    const auto& words = words_[position];
    if (parameter.dimensions.empty() && words.contains(0) && words.at(0).type.size == size) {
      return type_of_word(words.at(0), false);
    }
    // Nothing is gained by folding one that is not loaded, and its value may be anything.
    Type record{TypeKind::record, cat("bytes[", size, ']'), size};
    for (const auto& [offset, word] : words) {
      record.members.push_back({offset, type_of_word(word, true)});
    }
    return add(std::move(record));
  }

  const ptx::Function& kernel_;
  ptx::Functions functions_;
  ptx::Dataflow flow_;
  std::set<std::string> pointers_;
  std::map<std::size_t, std::map<std::uint64_t, Word>> words_;
  Signature signature_;
};

}  // namespace

Signature infer_signature(const ptx::Module& module, const ptx::Function& kernel,
                          const std::vector<std::string>& variables) {
  return TypeInference(module, kernel).run(variables);
}

}  // namespace hone

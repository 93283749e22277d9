#include "compile/readers/reflection.hpp"

#include <algorithm>

#include "compile/readers/dwarf.hpp"
#include "hone/error.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using dwarf::Entry;
using dwarf::Tag;

TypeKind base_kind(const Entry& entry) {
  if (entry.size > 8) {
    return TypeKind::record;
  }
  switch (entry.encoding) {
    case 2:
      return TypeKind::boolean;
    case 4:
      return entry.size == 2 ? TypeKind::half : TypeKind::floating;
    case 5:
    case 6:
      return TypeKind::signed_integer;
    default:
      return TypeKind::unsigned_integer;
  }
}

/// The compilers call a long double "double", and NVRTC has no C++ name for its widest integers.
std::string name_of_wide(const std::string& given) {
  if (given.starts_with("**128-BIT")) {
    return contains(given, "UNSIGNED") ? "unsigned __int128" : "__int128";
  }
  return given == "double" ? "long double" : given;
}

class Reflector {
 public:
  explicit Reflector(const ptx::Module& module) : entries_(dwarf::read(module)) {}

  Signature run(const ptx::Function* kernel) && {
    for (const auto& [offset, entry] : entries_) {
      if (entry.tag == Tag::variable && !entry.symbol.empty() &&
          !entry.symbol.starts_with("__hone_")) {
        signature_.globals.push_back({source_name(entry.symbol), type_at(entry.type)});
      }
      if (kernel != nullptr && entry.tag == Tag::function && signature_.parameters.empty() &&
          (entry.symbol.empty() ? entry.name : entry.symbol) == kernel->name) {
        add_parameters(entry);
      }
    }
    while (!unfinished_.empty()) {
      const Entry& record = *unfinished_.back();
      unfinished_.pop_back();
      add_members(record);
    }
    return std::move(signature_);
  }

 private:
  void add_parameters(const Entry& function) {
    for (const std::uint64_t child : function.children) {
      if (const Entry& entry = entries_.at(child); entry.tag == Tag::parameter) {
        signature_.parameters.push_back({entry.name, type_at(entry.type)});
      }
    }
  }

  /// Looks through aliases and qualifiers. Null for void.
  const Entry* plain(std::uint64_t offset, bool& is_const, bool& is_volatile) const {
    for (auto found = entries_.find(offset); found != entries_.end();
         found = entries_.find(found->second.type)) {
      const Tag tag = found->second.tag;
      is_const = is_const || tag == Tag::const_type;
      is_volatile = is_volatile || tag == Tag::volatile_type;
      if (tag != Tag::const_type && tag != Tag::volatile_type && tag != Tag::restrict_type &&
          tag != Tag::alias) {
        return &found->second;
      }
    }
    return nullptr;
  }

  TypeId type_at(std::uint64_t offset) {
    bool ignored = false;
    const Entry* entry = plain(offset, ignored, ignored);
    if (entry == nullptr || entry->name == "void") {
      return unknown_type;
    }
    if (!ids_.contains(entry)) {
      signature_.types.push_back(describe(*entry));
      ids_[entry] = static_cast<TypeId>(signature_.types.size() - 1);
    }
    return ids_.at(entry);
  }

  Type describe(const Entry& entry) {
    Type type{.name = source_name(entry.name), .size = entry.size};
    switch (entry.tag) {
      case Tag::base:
        type.kind = base_kind(entry);
        type.name = entry.size == 16 ? name_of_wide(type.name) : type.name;
        return type;
      case Tag::enumeration:
        type.kind = TypeKind::signed_integer;
        return type;
      case Tag::pointer:
      case Tag::reference:
      case Tag::rvalue_reference:
        return describe_pointer(entry);
      case Tag::array:
        return describe_array(entry);
      default:
        return describe_record(entry, std::move(type));
    }
  }

  Type describe_pointer(const Entry& entry) {
    Type type{.kind = TypeKind::pointer, .size = 8, .target = type_at(entry.type)};
    bool is_volatile = false;
    const Entry* target = plain(entry.type, type.target_is_const, is_volatile);
    if (target != nullptr && target->tag == Tag::array) {
      plain(target->type, type.target_is_const, is_volatile);
    }
    const std::string& name = signature_.types[type.target].name;
    const std::string qualifiers =
        cat(type.target_is_const ? "const " : "", is_volatile ? "volatile " : "");
    const char* const sign = entry.tag == Tag::pointer     ? "*"
                             : entry.tag == Tag::reference ? "&"
                                                           : "&&";
    if (name.ends_with('*')) {
      type.name = cat(name, qualifiers.empty() ? "" : " ", trim(qualifiers), sign);
    } else if (const std::size_t bounds = name.find('['); name.ends_with(']')) {
      type.name = cat(qualifiers, name.substr(0, bounds), '(', sign, ')', name.substr(bounds));
    } else {
      type.name = cat(qualifiers, name.empty() ? "void" : name, sign);
    }
    return type;
  }

  Type describe_array(const Entry& entry) {
    Type type{.kind = TypeKind::record, .target = type_at(entry.type)};
    type.name = signature_.types[type.target].name;
    type.size = signature_.types[type.target].size;
    std::size_t bounds = std::min(type.name.find('['), type.name.size());
    for (const std::uint64_t child : entry.children) {
      const std::uint64_t count = entries_.at(child).count;
      const std::string bound = cat('[', count, ']');
      type.name.insert(bounds, bound);
      bounds += bound.size();
      type.size *= count;
    }
    return type;
  }

  Type describe_record(const Entry& entry, Type type) {
    if (entry.name == "__half" || entry.name == "__nv_bfloat16") {
      type.kind = entry.name == "__half" ? TypeKind::half : TypeKind::bfloat16;
      type.size = 2;  // the compiler gives none for a struct that is only pointed to
      return type;
    }
    type.kind = entry.size == 0 ? TypeKind::unknown : TypeKind::record;
    if (entry.tag != Tag::union_type) {
      unfinished_.push_back(&entry);
    }
    return type;
  }

  /// A bit-field is left as plain bytes, since its type may reach over its neighbours.
  void add_members(const Entry& record) {
    std::vector<Member> members;
    for (const std::uint64_t child : record.children) {
      const Entry& member = entries_.at(child);
      if (!member.is_declaration && !member.is_bit_field &&
          (member.tag == Tag::member || member.tag == Tag::inheritance)) {
        members.push_back({member.member_offset, type_at(member.type)});
      }
    }
    std::ranges::stable_sort(members, {}, &Member::offset);
    signature_.types[ids_.at(&record)].members = std::move(members);
  }

  dwarf::Entries entries_;
  Signature signature_;
  std::map<const Entry*, TypeId> ids_;
  /// Records whose members come last, since those may lead back to a type that is under way.
  std::vector<const Entry*> unfinished_;
};

}  // namespace

Signature reflect(const ptx::Module& module, const ptx::Function* kernel) {
  Signature signature = Reflector(module).run(kernel);
  if (kernel == nullptr) {
    return signature;
  }
  // Arguments are copied by these sizes, so the kernel's own must bear them out.
  const auto sizes = kernel->parameter_sizes();
  if (!std::ranges::equal(sizes, signature.parameters, {}, {}, [&](const Named& parameter) {
        return signature.types[parameter.type].size;
      })) {
    if (std::ranges::count(signature.types, "long double", &Type::name) != 0) {
      throw CompileError(cat(source_name(kernel->name),
                             " takes a long double, which has another size on the GPU than on the "
                             "host. Use double"));
    }
    throw CompileError(cat("cannot make out the parameters of ", source_name(kernel->name),
                           ": the compiler describes them as ", signature.text("")));
  }
  return signature;
}

}  // namespace hone

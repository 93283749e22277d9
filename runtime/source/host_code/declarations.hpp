#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "source/host_code/macro_kinds.hpp"
#include "source/tokens.hpp"

namespace hone {

/// One at namespace or class scope. Places are offsets in the file.
struct Declaration {
  enum class Kind : std::uint8_t { function, variable, alias, macro, type, assertion };

  Kind kind = Kind::variable;
  std::string_view name;
  std::string_view qualifier;  ///< the A of A<T>::name
  /// Enumerators, further declarators and the like. It may hold words that it does not declare.
  std::vector<std::string_view> other_names;
  std::size_t begin = 0;
  std::size_t specifiers = 0;  ///< where an annotation can go
  std::size_t body = 0;        ///< a semicolon here leaves a mere declaration; 0 if there is none
  std::size_t end = 0;
  std::size_t first_line = 0;
  std::size_t name_line = 0;
  std::size_t last_line = 0;
  std::size_t scope = 0;             ///< where its namespace or class opens
  std::optional<std::size_t> owner;  ///< the index of its class
  bool is_device = false;
  bool has_macro = false;  ///< before its name, where it may stand for an annotation
  bool is_constexpr = false;
  bool is_const = false;
  bool is_static = false;
  bool is_virtual = false;
  bool is_friend = false;
  bool is_using = false;
  bool is_qualified = false;
  bool is_defaulted = false;  ///< or deleted
  bool is_empty = false;      ///< its body is {}
  bool is_specialization = false;
  bool has_arguments = false;  ///< template arguments follow its name
  bool has_bases = false;
  bool has_pragma = false;
  bool is_enum = false;
};

/// Whether the text may hold a pragma that changes the meaning of what follows, as `pack` does.
[[nodiscard]] bool names_lasting_pragma(std::string_view text);

/// In the order of the text, a class before its members. Takes linear time.
[[nodiscard]] std::vector<Declaration> scan_declarations(const std::vector<Token>& code,
                                                         const MacroKinds& macros);

}  // namespace hone

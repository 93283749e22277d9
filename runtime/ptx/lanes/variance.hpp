#pragma once

#include <optional>
#include <span>

#include "ptx/editing.hpp"
#include "ptx/lanes/lanes.hpp"

namespace hone::ptx {

/// What is copied as a whole for each lane: one statement, or a scope with all that it holds.
struct Unit {
  std::span<const Statement> statements;
  std::vector<std::string_view> inputs;  ///< of the names that a lane has to itself
  std::vector<std::string_view> results;
  /// It changes something beyond the thread, so it runs once for each lane and cannot be undone.
  bool has_effect = false;

  /// Null unless it is just one.
  [[nodiscard]] const Instruction* instruction() const {
    return std::get_if<Instruction>(statements.data());
  }
};

/// Which of a body's values differ between lanes that take every branch together.
class Variances {
 public:
  /// The body starts with its declarations, and must outlive this. Nothing if it has something that
  /// cannot be copied for each lane.
  [[nodiscard]] static std::optional<Variances> of(const Body& body, const Lanes& lanes);

  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
  /// Whether it is a register or a local variable of the outermost scope.
  [[nodiscard]] bool is_own(std::string_view name) const;
  [[nodiscard]] Variance of_name(std::string_view name) const;
  [[nodiscard]] Variance of_unit(const Unit& unit) const;

 private:
  Variances() = default;
  [[nodiscard]] bool add_unit(std::span<const Statement> statements);
  void add_instruction(const Instruction& instruction, Unit& unit) const;
  void spread();

  std::vector<const Declaration*> declarations_;
  std::vector<Unit> units_;
  std::map<std::string, Variance, std::less<>> names_;
};

[[nodiscard]] inline bool is_jump(const Instruction& instruction) {
  return is_one_of(instruction.operation(), {"bra", "ret", "exit"});
}

}  // namespace hone::ptx

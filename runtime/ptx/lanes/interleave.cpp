#include "ptx/lanes/interleave.hpp"

#include <set>

#include "ptx/flow_graph.hpp"
#include "ptx/lanes/strides.hpp"
#include "ptx/parameter_loads.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// More would not fit the instruction cache, and would take the assembler seconds.
constexpr std::size_t most_statements = 4096;
/// The driver sets more than this aside for every thread that the GPU can hold.
constexpr std::uint64_t most_local_bytes = 1024;
constexpr std::int64_t widest_access = 16;

/// The units that some path reaches after an effect, from where there is no going back.
using LateUnits = std::set<const Unit*>;

LateUnits find_late_units(const Function& function, const Variances& variances) {
  const std::vector<BasicBlock> blocks = flow_graph(function);
  const auto block_of = [&](const Unit& unit) {
    const auto at = static_cast<std::size_t>(unit.statements.data() - function.body.data());
    return static_cast<std::size_t>(std::ranges::upper_bound(blocks, at, {}, &BasicBlock::end) -
                                    blocks.begin());
  };
  std::vector<std::size_t> pending;
  for (const Unit& unit : variances.units()) {
    if (unit.has_effect) {
      std::ranges::copy(blocks[block_of(unit)].successors, std::back_inserter(pending));
    }
  }
  std::vector<bool> is_late(blocks.size());
  while (!pending.empty()) {
    const std::size_t block = pending.back();
    pending.pop_back();
    if (!is_late[block]) {
      is_late[block] = true;
      std::ranges::copy(blocks[block].successors, std::back_inserter(pending));
    }
  }
  LateUnits late;
  for (const Unit& unit : variances.units()) {
    if (unit.has_effect || is_late[block_of(unit)]) {
      is_late[block_of(unit)] = true;  // for the rest of its block
      late.insert(&unit);
    }
  }
  return late;
}

class Interleaver {
 public:
  Interleaver(const Body& body, const Variances& variances, const LateUnits& late,
              const Lanes& lanes, std::string_view on_parting)
      : variances_(variances),
        late_(late),
        lanes_(lanes),
        on_parting_(on_parting),
        strides_(lanes.neighbours > 1 ? find_strides(variances, lanes.strides) : Strides()) {
    for (const Label* label : each<Label>(body)) {
      labels_.insert(label->name);
    }
  }

  Body run() && {
    emit(code_, ".reg .pred %hone_parts, %hone_differs, %hone_merges; .reg .b64 %hone_gap;");
    const auto& units = variances_.units();
    const auto first = std::ranges::find_if(units, [](const Unit& unit) {
      return !std::holds_alternative<Declaration>(unit.statements.front());
    });
    std::for_each(units.begin(), first, [&](const Unit& unit) {
      declare(std::get<Declaration>(unit.statements.front()));
    });
    for (const Seed& seed : lanes_.seeds) {
      emit(code_, "add.u32 {}, {}, {};", name_in(seed.lane, seed.name), seed.base, seed.more);
    }
    std::for_each(first, units.end(), [&](const Unit& unit) { add(unit); });
    emit(code_, "ret;");
    return std::move(code_);
  }

 private:
  /// One of each kind that the variance tells apart.
  [[nodiscard]] std::vector<Lane> lanes_for(Variance variance) const {
    std::vector<Lane> lanes;
    for (std::int64_t row = 0; row < ((variance & by_row) != 0 ? lanes_.down : 1); ++row) {
      for (std::int64_t column = 0; column < ((variance & by_column) != 0 ? lanes_.across : 1);
           ++column) {
        lanes.push_back({column, row});
      }
    }
    return lanes;
  }

  [[nodiscard]] static std::string copy_of(std::string_view name, const Lane& lane) {
    const std::size_t sign = name.starts_with('%') ? 1 : 0;
    return cat(name.substr(0, sign), "hone", lane.column, '_', lane.row, '_', name.substr(sign));
  }

  /// Lanes that cannot differ in a value share its register.
  [[nodiscard]] std::string name_in(const Lane& lane, std::string_view text) const {
    const std::string_view name = text.substr(0, text.find('.'));
    if (labels_.contains(name)) {
      return cat("$hone_in_step", name);
    }
    const Variance variance = variances_.of_name(name);
    return variances_.is_own(name) ? copy_of(text, {(variance & by_column) != 0 ? lane.column : 0,
                                                    (variance & by_row) != 0 ? lane.row : 0})
                                   : std::string(text);
  }

  void rename(const Lane& lane, Operand& operand) const {
    if (operand.kind == Operand::Kind::name) {
      operand.text = name_in(lane, operand.text);
    }
    for (Operand& part : operand.parts) {
      rename(lane, part);
    }
  }

  [[nodiscard]] Instruction in_lane(const Lane& lane, Instruction instruction) const {
    for (Operand& operand : instruction.operands) {
      rename(lane, operand);
    }
    if (instruction.predicate) {
      instruction.predicate->name = name_in(lane, instruction.predicate->name);
    }
    return instruction;
  }

  void declare(const Declaration& own) {
    if (own.has(".reg") || own.has(".local")) {
      for (const Lane& lane : lanes_for(own.count ? by_lane : variances_.of_name(own.name))) {
        Declaration copy = own;
        copy.name = copy_of(own.name, lane);
        code_.emplace_back(std::move(copy));
      }
    }
  }

  void add(const Unit& unit) {
    const Instruction* const single = unit.instruction();
    const std::vector<Lane> lanes = lanes_for(variances_.of_unit(unit));
    if (const auto* label = std::get_if<Label>(unit.statements.data())) {
      code_.emplace_back(Label{name_in({}, label->name)});
    } else if (single != nullptr && is_jump(*single)) {
      add_jump(*single, lanes);
    } else if (const std::size_t width = single != nullptr ? width_of(*single) : 1; width > 1) {
      add_merged(*single, lanes, width, late_.contains(&unit));
    } else {
      for (const Lane& lane : lanes) {
        for (const Statement& statement : unit.statements) {
          const auto* instruction = std::get_if<Instruction>(&statement);
          code_.push_back(instruction != nullptr ? in_lane(lane, *instruction) : statement);
        }
      }
    }
  }

  void add_jump(const Instruction& jump, const std::vector<Lane>& lanes) {
    if (jump.predicate && lanes.size() > 1) {
      const std::string& test = jump.predicate->name;
      emit(code_, "xor.pred %hone_parts, {}, {};", name_in(lanes[0], test),
           name_in(lanes[1], test));
      for (const Lane& lane : std::span(lanes).subspan(2)) {
        emit(code_,
             "xor.pred %hone_differs, {}, {}; or.pred %hone_parts, %hone_parts, %hone_differs;",
             name_in(lanes[0], test), name_in(lane, test));
      }
      emit(code_, "@%hone_parts bra {};", on_parting_);
    }
    code_.emplace_back(in_lane({}, jump));
  }

  /// For how many neighbours one access is likely to do.
  [[nodiscard]] std::size_t width_of(const Instruction& access) const {
    const ScalarType type = scalar_type(access.opcode);
    if (!is_one_of(access.stem(), {"ld.global", "ld.global.nc", "st.global"}) || type.size == 0 ||
        access.predicate || access.operands.size() != 2) {
      return 1;
    }
    const bool loads = access.has_result();
    const auto address = as_place(access.operands[loads ? 1 : 0]);
    const auto stride = address ? strides_.find(address->name) : strides_.end();
    const std::int64_t width = std::min(lanes_.neighbours, widest_access / type.size);
    return stride != strides_.end() && stride->second == type.size &&
                   address->offset % (width * type.size) == 0 &&
                   variances_.is_own(access.operands[loads ? 0 : 1].text)
               ? static_cast<std::size_t>(width)
               : 1;
  }

  /// Whether the run's addresses lie side by side from an aligned one, and so did those before.
  void test_run(const Instruction& access, std::span<const Lane> run) {
    const std::string_view base =
        as_place(access.operands[access.has_result() ? 1 : 0]).value().name;
    const std::size_t size = scalar_type(access.opcode).size;
    emit(code_, R"(
        sub.s64 %hone_gap, {1}, {0};
        setp.eq.and.s64 %hone_merges, %hone_gap, {2}, %hone_merges;
        and.b64 %hone_gap, {0}, {3};
        setp.eq.and.s64 %hone_merges, %hone_gap, 0, %hone_merges;)",
         name_in(run.front(), base), name_in(run.back(), base), (run.size() - 1) * size,
         run.size() * size - 1);
  }

  [[nodiscard]] Instruction as_vector(const Instruction& access, std::span<const Lane> run) const {
    const std::size_t value = access.has_result() ? 0 : 1;
    Instruction wide = in_lane(run.front(), access);
    wide.opcode.insert(wide.opcode.rfind('.'), cat(".v", run.size()));
    wide.operands[value] = {.kind = Operand::Kind::vector};
    for (const Lane& lane : run) {
      wide.operands[value].parts.push_back(in_lane(lane, access).operands[value]);
    }
    return wide;
  }

  /// One access for each run of lanes, if the addresses turn out to allow it. If not, the lanes
  /// part, or where it is too late for that, each has its own.
  void add_merged(const Instruction& access, std::span<const Lane> lanes, std::size_t width,
                  bool is_late) {
    emit(code_, "mov.pred %hone_merges, 1;");
    for (std::size_t i = 0; i < lanes.size(); i += width) {
      test_run(access, lanes.subspan(i, width));
    }
    const std::size_t number = code_.size();
    emit(code_, "@!%hone_merges bra {};",
         is_late ? cat("$hone_apart", number) : std::string(on_parting_));
    for (std::size_t i = 0; i < lanes.size(); i += width) {
      code_.emplace_back(as_vector(access, lanes.subspan(i, width)));
    }
    if (is_late) {
      emit(code_, "bra $hone_done{0}; $hone_apart{0}:", number);
      for (const Lane& lane : lanes) {
        code_.emplace_back(in_lane(lane, access));
      }
      emit(code_, "$hone_done{}:", number);
    }
  }

  const Variances& variances_;
  const LateUnits& late_;
  const Lanes& lanes_;
  std::string_view on_parting_;
  Strides strides_;
  std::set<std::string_view> labels_;
  Body code_;
};

}  // namespace

std::optional<Body> interleave(Body body, const Lanes& lanes, std::string_view on_parting) {
  const auto count = static_cast<std::size_t>(lanes.across * lanes.down);
  std::uint64_t local_bytes = 0;
  for (const Declaration* declaration : each<Declaration>(body)) {
    local_bytes += declaration->has(".local") ? declaration->size() : 0;
  }
  if (body.size() * count > most_statements || local_bytes * (count + 1) > most_local_bytes) {
    return std::nullopt;
  }
  Function function;
  function.body = std::move(body);
  const auto variances = Variances::of(function.body, lanes);
  if (!variances) {
    return std::nullopt;
  }
  const LateUnits late = find_late_units(function, *variances);
  const bool may_part_too_late = std::ranges::any_of(late, [&](const Unit* unit) {
    return unit->instruction() != nullptr && is_jump(*unit->instruction()) &&
           variances->of_unit(*unit) != same;
  });
  return may_part_too_late
             ? std::nullopt
             : std::optional(Interleaver(function.body, *variances, late, lanes, on_parting).run());
}

}  // namespace hone::ptx

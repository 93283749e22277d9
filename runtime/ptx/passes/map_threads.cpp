#include "hone/error.hpp"
#include "model/mapping.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/division.hpp"
#include "ptx/editing.hpp"
#include "ptx/lanes/interleave.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

// The threads that the call asks for are *lanes* of a real thread. They run in step where they can,
// and else one after another:
//
//   the first lane's place
//   all lanes in step, which go to `in_turn` if they part before any has changed anything
//   in_turn: for each lane that lies within the call, its indices and the kernel's own body
namespace hone::ptx {
namespace {

constexpr const char* in_turn = "$hone_in_turn";
constexpr const char* next_lane = "$hone_next_lane";

/// What a Mapping says of one dimension.
struct Side {
  char name;
  char real_name;  ///< of the part of the real %tid that runs along it
  std::int64_t block;
  std::int64_t threads;
  std::int64_t tile;
  std::int64_t neighbours;
  std::int64_t blocks;  ///< 0 if only the launch says
};

std::array<Side, 3> sides_of(const Mapping& mapping) {
  const Dim& block = mapping.block;
  const Dim& threads = mapping.threads;
  const Dim tile = mapping.tile();
  const Dim grid = mapping.grid.value_or(Dim(0, 0, 0));
  const bool swaps = mapping.is_transposed;
  return {{{'x', swaps ? 'y' : 'x', block.x, threads.x, tile.x, mapping.neighbours(), grid.x},
           {'y', swaps ? 'x' : 'y', block.y, threads.y, tile.y, 1, grid.y},
           {'z', 'z', block.z, threads.z, tile.z, 1, grid.z}}};
}

/// Whether the last tiles may reach beyond the call.
bool may_overhang(const Side& side) {
  return (side.blocks != 0 ? side.blocks * side.block : side.block) % side.tile != 0;
}

/// How far a real thread's lane lies from its first.
std::int64_t distance_of(const Side& side, std::int64_t lane) {
  return lane / side.neighbours * side.threads * side.neighbours + lane % side.neighbours;
}

class ThreadMapper {
 public:
  explicit ThreadMapper(const Mapping& mapping) : mapping_(mapping), sides_(sides_of(mapping)) {}

  Body rewrite(Body own) && {
    use_own_indices(own);
    own = take_declarations(std::move(own));
    find_first_place();
    if (mapping_.lanes() > 1) {
      add_lanes_in_step(own);
    }
    add_lanes_in_turn(std::move(own));
    return std::move(body_);
  }

 private:
  void use_own_indices(Body& own) {
    std::map<std::string, Operand> replacements;
    for (const Side& side : sides_) {
      for (const char* index : {"tid", "ctaid", "nctaid"}) {
        replacements[cat('%', index, '.', side.name)] = {.text =
                                                             cat("%hone_", index, '_', side.name)};
      }
      replacements[cat("%ntid.", side.name)] = Operand::number(side.block);
      emit(body_, ".reg .b32 %hone_first_{0}, %hone_end_{0}, %hone_nctaid_{0};", side.name);
      emit(own_registers_, ".reg .b32 %hone_place_{0}, %hone_tid_{0}, %hone_ctaid_{0};", side.name);
    }
    emit(body_, ".reg .b32 %hone_lane, %hone_spare; .reg .pred %hone_test;");
    replace_operands(own, replacements);
  }

  /// Those of the outermost scope move to the top, where both forms of the body see them.
  Body take_declarations(Body own) {
    Body rest;
    int depth = 0;
    for (Statement& statement : own) {
      if (const auto* brace = std::get_if<Brace>(&statement)) {
        depth += *brace == Brace::open ? 1 : -1;
      }
      const bool moves = depth == 0 && std::holds_alternative<Declaration>(statement);
      (moves ? own_registers_ : rest).push_back(std::move(statement));
    }
    body_.insert(body_.end(), own_registers_.begin(), own_registers_.end());
    return rest;
  }

  void find_first_place() {
    for (const Side& side : sides_) {
      if (side.blocks != 0) {
        emit(body_, "mov.u32 %hone_end_{}, {};", side.name,
             static_cast<std::uint32_t>(side.blocks * side.block));
      } else {
        emit(body_, "ld.param.u32 %hone_end_{}, [hone_threads+{}];", side.name,
             4 * (side.name - 'x'));
      }
      emit(body_, R"(
          div.u32 %hone_nctaid_{0}, %hone_end_{0}, {2};
          mov.u32 %hone_spare, %tid.{1};
          mul.lo.u32 %hone_spare, %hone_spare, {4};
          mov.u32 %hone_first_{0}, %ctaid.{0};
          mad.lo.u32 %hone_first_{0}, %hone_first_{0}, {3}, %hone_spare;)",
           side.name, side.real_name, side.block, side.tile, side.neighbours);
    }
  }

  /// From the places.
  [[nodiscard]] Body indices() const {
    Body code;
    for (const Side& side : sides_) {
      emit(code, R"(
          div.u32 %hone_ctaid_{0}, %hone_place_{0}, {1};
          rem.u32 %hone_tid_{0}, %hone_place_{0}, {1};)",
           side.name, side.block);
    }
    return code;
  }

  void leave_if_outside(const Side& side, const char* label) {
    if (may_overhang(side)) {
      emit(body_, "setp.ge.u32 %hone_test, %hone_place_{0}, %hone_end_{0}; @%hone_test bra {1};",
           side.name, label);
    }
  }

  void add_lanes_in_step(const Body& own) {
    const std::array counts{mapping_.lanes_x, mapping_.lanes_y, std::int64_t{1}};
    Lanes lanes{.across = counts[0], .down = counts[1], .neighbours = mapping_.neighbours()};
    for (std::size_t d = 0; d < sides_.size(); ++d) {
      const Side& side = sides_.at(d);
      for (std::int64_t lane = 0; lane < counts.at(d); ++lane) {
        lanes.seeds.push_back({cat("%hone_place_", side.name),
                               cat("%hone_first_", side.name),
                               distance_of(side, lane),
                               {d == 0 ? lane : 0, d == 1 ? lane : 0}});
      }
    }
    lanes.strides = {{"%hone_tid_x", 1}, {"%hone_ctaid_x", 0}};
    Body code = own_registers_;
    std::ranges::move(indices(), std::back_inserter(code));
    code.insert(code.end(), own.begin(), own.end());
    auto in_step = interleave(std::move(code), lanes, in_turn);
    if (!in_step) {
      return;
    }
    for (std::size_t d = 0; d < sides_.size(); ++d) {
      const Side& side = sides_.at(d);
      emit(body_, "add.u32 %hone_place_{0}, %hone_first_{0}, {1};", side.name,
           distance_of(side, counts.at(d) - 1));
      leave_if_outside(side, in_turn);
    }
    std::ranges::move(*in_step, std::back_inserter(body_));
    is_fallback_ = true;
  }

  void add_lanes_in_turn(Body own) {
    const Side& across = sides_[0];
    // To unroll the rare way would cost the usual one registers.
    emit(body_, R"(
        {0}:
        mov.u32 %hone_lane, 0;
        $hone_lane:
        {1}
        rem.u32 %hone_spare, %hone_lane, {2};
        div.u32 %hone_spare, %hone_spare, {3};
        mad.lo.u32 %hone_place_x, %hone_spare, {4}, %hone_first_x;
        rem.u32 %hone_spare, %hone_lane, {3};
        add.u32 %hone_place_x, %hone_place_x, %hone_spare;
        div.u32 %hone_spare, %hone_lane, {2};
        mad.lo.u32 %hone_place_y, %hone_spare, {5}, %hone_first_y;
        mov.u32 %hone_place_z, %hone_first_z;)",
         in_turn, is_fallback_ ? R"(.pragma "nounroll";)" : "", mapping_.lanes_x, across.neighbours,
         across.threads * across.neighbours, mapping_.threads.y);
    for (const Side& side : sides_) {
      leave_if_outside(side, next_lane);
    }
    std::ranges::move(indices(), std::back_inserter(body_));
    for (Instruction* instruction : each<Instruction>(own)) {
      if (is_one_of(instruction->operation(), {"ret", "exit"})) {
        *instruction = {"bra", {{.text = next_lane}}, instruction->predicate};
      }
    }
    std::ranges::move(own, std::back_inserter(body_));
    emit(body_, "{}:", next_lane);
    if (mapping_.lanes() > 1) {
      emit(body_, R"(
          add.u32 %hone_lane, %hone_lane, 1;
          setp.lt.u32 %hone_test, %hone_lane, {};
          @%hone_test bra $hone_lane;)",
           mapping_.lanes());
    }
    emit(body_, "ret;");
  }

  const Mapping& mapping_;
  std::array<Side, 3> sides_;
  Body body_;
  Body own_registers_;  ///< the declarations of all that a lane has to itself
  bool is_fallback_ = false;
};

}  // namespace

/// Runs the kernel's threads as a Mapping deals them out. The kernel gets one more parameter, which
/// is the launch's Extra.
void map_threads(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  const Mapping mapping = Mapping::of(arguments);
  if (analyze_independence(module, kernel) != Independence::threads) {
    throw CompileError("the kernel's threads may depend on one another");
  }
  check_block(kernel, mapping.block);
  add_parameter(
      module, kernel,
      {.qualifiers = {{".param"}, {".align", {Operand::number(4)}}, {".b8"}},
       .name = "hone_threads",
       .dimensions = {{.kind = Operand::Kind::address, .parts = {Operand::number(Extra::bytes)}}}});
  // A branch or a load that was alike in all of one of the call's warps need not be in a real one.
  for (Function* function : each<Function>(module.items)) {
    for (Instruction* instruction : each<Instruction>(function->body)) {
      if (instruction->has("uni") &&
          (instruction->predicate || instruction->operation() == "brx")) {
        instruction->opcode.erase(instruction->opcode.find(".uni"), 4);
      }
      load_for_each_thread(*instruction);
    }
  }
  kernel.body = ThreadMapper(mapping).rewrite(std::move(kernel.body));
  divide_by_constants(kernel);
  require_block(kernel, mapping.real_block());
}

}  // namespace hone::ptx

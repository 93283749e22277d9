#include "hone/error.hpp"
#include "ptx/analyses/accesses.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/editing.hpp"
#include "ptx/parameter_loads.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

// What __restrict__ and __builtin_assume_aligned would tell the assembler. Each pass takes
// {position, offset} for each of some pointers in the parameters.
namespace hone::ptx {
namespace {

std::vector<PointerPlace> read_places(std::span<const std::int64_t> arguments, const char* pass) {
  if (arguments.size() % 2 != 0) {
    throw CompileError(cat(pass, " takes the position and the offset of each pointer"));
  }
  std::vector<PointerPlace> places;
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    places.push_back(
        {static_cast<Position>(arguments[i]), static_cast<std::uint32_t>(arguments[i + 1])});
  }
  return places;
}

/// The cache operators that are left out cannot stand beside .nc.
bool is_plain_load(const Instruction& instruction) {
  return instruction.opcode.starts_with("ld.global.") && !instruction.meaning.is(orders) &&
         !instruction.has("nc") && !instruction.has("lu") && !contains(instruction.opcode, "::");
}

}  // namespace

/// Nothing writes to the memory behind these while the kernel runs, so the assembler may move their
/// loads above stores. It passes over any that the kernel may write through.
void read_only(Module& module, Function& kernel, std::span<const std::int64_t> arguments) {
  const std::vector<PointerPlace> places = read_places(arguments, "read-only");
  const Functions functions = functions_of(module, kernel);
  const Dataflow flow(functions);
  const std::vector<FollowedPointer> pointers = follow_pointers(functions, flow);
  for (Instruction* load : each<Instruction>(kernel.body)) {
    if (!is_plain_load(*load)) {
      continue;
    }
    bool has_named = false;
    bool has_other = false;
    for (const auto& [use, reach] : pointers) {
      const bool is_named = !use.is_written && std::ranges::count(places, use.place) != 0;
      (is_named ? has_named : has_other) |= reach.includes(kernel, load->operands.at(1));
    }
    if (has_named && !has_other) {
      const bool has_operator = load->has("ca") || load->has("cg") || load->has("cs");
      load->opcode.insert(std::string_view(has_operator ? "ld.global.ca" : "ld.global").size(),
                          ".nc");
    }
  }
}

/// The assembler knows that low bits are zero once they are cleared, and then widens accesses.
void align_pointers(Module& /*module*/, Function& kernel, std::span<const std::int64_t> arguments) {
  const std::vector<PointerPlace> places = read_places(arguments, "align-pointers");
  Body body;
  for (const Statement& statement : kernel.body) {
    body.push_back(statement);
    const auto* const instruction = std::get_if<Instruction>(&statement);
    if (instruction == nullptr || instruction->predicate) {
      continue;
    }
    for (const auto& [load, target] : parameter_words(kernel, *instruction)) {
      const PointerPlace place{static_cast<Position>(load.position),
                               static_cast<std::uint32_t>(load.offset)};
      if (load.type.size == 8 && target->text != "_" && std::ranges::count(places, place) != 0) {
        emit(body, "and.b64 {0}, {0}, -{1};", target->text, assumed_alignment);
      }
    }
  }
  kernel.body = std::move(body);
}

}  // namespace hone::ptx

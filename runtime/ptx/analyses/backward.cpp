#include "ptx/analyses/backward.hpp"

#include <bit>
#include <set>

#include "ptx/analyses/negatives.hpp"
#include "ptx/flow_graph.hpp"
#include "ptx/parameter_loads.hpp"

namespace hone::ptx {
namespace {

constexpr std::uint64_t all_pointers = UINT64_MAX;

std::vector<const Operand*> global_addresses(const Instruction& instruction) {
  std::vector<const Operand*> addresses;
  for (const Access& access : instruction.meaning.accesses) {
    if (access.may_be_global()) {
      addresses.push_back(&instruction.operands[access.operand]);
    }
  }
  return addresses;
}

/// The pointers that a basic block may reach below, and those that it surely reaches at or above.
struct Directions {
  std::uint64_t below = 0;
  std::uint64_t above = 0;
};

Directions directions_of(const Function& function, const BasicBlock& block,
                         const Negatives& negatives, const OriginOf& origin_of,
                         std::uint64_t pointers) {
  Directions directions;
  for (std::size_t i = block.begin; i < block.end; ++i) {
    const auto* const instruction = std::get_if<Instruction>(&function.body[i]);
    if (instruction == nullptr) {
      continue;
    }
    // A prefetch, or a copy of no bytes, may be given any address.
    const bool is_sure =
        !instruction->predicate && is_one_of(instruction->operation(), {"ld", "st", "atom", "red"});
    for (const Operand* address : global_addresses(*instruction)) {
      const std::uint64_t origin = origin_of(function, *address);
      if (negatives.includes(function, *address)) {
        directions.below |= origin;
      } else if (is_sure && std::has_single_bit(origin & pointers)) {
        directions.above |= origin & pointers;
      }
    }
  }
  return directions;
}

/// Takes `open` along the edges. A pointer does not get through a block that reaches above it.
std::vector<std::uint64_t> spread(std::vector<std::uint64_t> open,
                                  const std::vector<BasicBlock>& blocks,
                                  std::vector<std::size_t> BasicBlock::*edges,
                                  const std::vector<Directions>& directions) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t from = 0; from < blocks.size(); ++from) {
      for (const std::size_t to : blocks[from].*edges) {
        const std::uint64_t more = open[from] & ~directions[from].above & ~open[to];
        open[to] |= more;
        has_grown |= more != 0;
      }
    }
  }
  return open;
}

}  // namespace

std::uint64_t backward_pointers(const Functions& functions, const Dataflow& flow,
                                const OriginOf& origin_of, std::uint64_t pointers) {
  const Negatives negatives(functions, flow);
  std::uint64_t backward = 0;
  for (const Function* function : functions) {
    const std::vector<BasicBlock> blocks = flow_graph(*function);
    std::vector<Directions> directions;
    std::vector<std::uint64_t> entries;
    std::vector<std::uint64_t> exits;
    for (const BasicBlock& block : blocks) {
      directions.push_back(directions_of(*function, block, negatives, origin_of, pointers));
      entries.push_back(entries.empty() ? all_pointers : 0);
      exits.push_back(block.may_leave ? all_pointers : 0);
    }
    const auto before = spread(std::move(entries), blocks, &BasicBlock::successors, directions);
    const auto after = spread(std::move(exits), blocks, &BasicBlock::predecessors, directions);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      backward |= directions[i].below & ~directions[i].above & before[i] & after[i];
    }
  }
  return backward;
}

std::vector<PointerPlace> signs_of_offsets(const Functions& functions, const Dataflow& flow) {
  std::vector<std::pair<const Function*, const Operand*>> addresses;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    for (const Operand* address : global_addresses(instruction)) {
      addresses.emplace_back(&function, address);
    }
  });
  const Function& kernel = *functions.front();
  std::set<PointerPlace> signs;
  for (const Instruction* instruction : each<Instruction>(kernel.body)) {
    for (const auto& [load, target] : parameter_words(kernel, *instruction)) {
      const Dataflow::Reach reach = flow.reach(flow.values(kernel, *target));
      if (std::ranges::none_of(addresses, [&](const auto& address) {
            return reach.includes(*address.first, *address.second);
          })) {
        continue;
      }
      // Eight bytes may be two numbers that are loaded together.
      for (const std::uint32_t size : {std::min(load.type.size, 4U), load.type.size}) {
        signs.insert({static_cast<Position>(load.position),
                      static_cast<std::uint32_t>(load.offset) + size - 1});
      }
    }
  }
  return {signs.begin(), signs.end()};
}

}  // namespace hone::ptx

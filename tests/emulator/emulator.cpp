#include "emulator/emulator.hpp"

#include <cstring>
#include <stdexcept>

#include "emulator/decode.hpp"
#include "ptx/editing.hpp"
#include "support/text.hpp"

namespace hone::test::emulator {
namespace {

constexpr std::uint64_t most_steps = 1'000'000;  ///< of one thread, between barriers

struct Thread {
  std::vector<Value> values;
  Bytes own;
  std::size_t next = 0;
  std::vector<std::size_t> calls;
  bool has_ended = false;
};

void each_place(const Dim& sizes, const std::function<void(const Dim&)>& visit) {
  for (std::int64_t i = 0; i < sizes.count(); ++i) {
    visit({i % sizes.x, i / sizes.x % sizes.y, i / sizes.x / sizes.y});
  }
}

class Machine {
 public:
  Machine(Code code, const std::vector<Bytes>& arguments, Bytes& memory)
      : code_(std::move(code)),
        first_{code_.initial, code_.own, code_.entry},
        memory_(memory),
        runs_(code_.steps.size()) {
    if (!std::ranges::equal(arguments, code_.parameters, {}, &Bytes::size, &Variable::size)) {
      throw std::runtime_error("the arguments are not those that the kernel takes");
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      std::ranges::copy(arguments[i], at(first_, code_.parameters[i]));
    }
  }

  void run_block(const Geometry& geometry, const Dim& block) {
    shared_.assign(code_.shared_bytes, unset_byte);
    std::vector<Thread> waiting;
    each_place(geometry.block, [&](const Dim& place) {
      Thread thread = first_;
      auto slot = thread.values.begin();
      for (const Dim& index : {place, geometry.block, block, geometry.grid}) {
        slot = std::ranges::copy(std::array{index.x, index.y, index.z}, slot).out;
      }
      if (!run(thread)) {
        waiting.push_back(std::move(thread));
      }
    });
    while (!waiting.empty()) {
      for (Thread& thread : waiting) {
        thread.has_ended = run(thread);
      }
      std::erase_if(waiting, [](const Thread& thread) { return thread.has_ended; });
    }
  }

  [[nodiscard]] Counts counts() const {
    Counts counts;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      counts[code_.steps[i].opcode] += runs_[i];
    }
    return counts;
  }

 private:
  std::uint8_t* at(Thread& thread, const Variable& range) {
    for (const auto& [base, bytes] :
         {std::pair(global_base, &memory_), {own_base, &thread.own}, {shared_base, &shared_}}) {
      if (range.address >= base && range.address - base + range.size <= bytes->size()) {
        return bytes->data() + (range.address - base);
      }
    }
    throw std::runtime_error(cat("an access of ", range.size, " bytes is out of bounds"));
  }

  void access(Thread& thread, const Step& step) {
    const Variable range{thread.values[step.inputs[0]] + step.offset,
                         step.values.size() * step.type.size};
    if (range.size == 0 || range.address % range.size != 0) {
      throw std::runtime_error(step.opcode + " is misaligned");
    }
    std::uint8_t* bytes = at(thread, range);
    for (const Slot slot : step.values) {
      Value found = 0;
      std::memcpy(&found, bytes, step.type.size);
      if (step.kind == Step::Kind::load) {
        thread.values[slot] = ptx::extended(found, step.type);
      } else {
        const Value stored = thread.values[slot] + (step.kind == Step::Kind::store ? 0 : found);
        std::memcpy(bytes, &stored, step.type.size);
      }
      bytes += step.type.size;
    }
  }

  void copy(Thread& thread, const std::vector<std::pair<Variable, Variable>>& copies) {
    for (const auto& [from, to] : copies) {
      std::memcpy(at(thread, to), at(thread, from), std::min(from.size, to.size));
    }
  }

  /// Until it ends, which gives true, or comes to a barrier.
  bool run(Thread& thread) {
    std::vector<Value>& values = thread.values;
    for (std::uint64_t steps = 0; steps < most_steps; ++steps) {
      const Step& step = code_.steps[thread.next++];
      if (step.predicate && ((values[*step.predicate] & 1U) != 0) == step.is_negated) {
        continue;
      }
      ++runs_[thread.next - 1];
      switch (step.kind) {
        case Step::Kind::compute:
          values[step.values[0]] =
              step.compute(values[step.inputs[0]], values[step.inputs[1]], values[step.inputs[2]]);
          break;
        case Step::Kind::load:
        case Step::Kind::store:
        case Step::Kind::add_atomically:
          access(thread, step);
          break;
        case Step::Kind::call:
          copy(thread, step.copies[0]);
          thread.calls.push_back(thread.next);
          [[fallthrough]];
        case Step::Kind::jump:
          thread.next = step.target;
          break;
        case Step::Kind::leave:
          if (thread.calls.empty()) {
            return true;
          }
          thread.next = thread.calls.back();
          thread.calls.pop_back();
          copy(thread, code_.steps[thread.next - 1].copies[1]);
          break;
        case Step::Kind::barrier:
          return false;
        case Step::Kind::none:
          break;
      }
    }
    throw std::runtime_error("the kernel does not end");
  }

  Code code_;
  Thread first_;
  Bytes& memory_;
  Bytes shared_;
  std::vector<std::uint64_t> runs_;  ///< of each step
};

}  // namespace

Counts launch(const ptx::Module& module, const std::string& kernel, const Geometry& geometry,
              std::vector<Bytes> arguments, Bytes& memory) {
  const ptx::Function* const entry = module.find(kernel);
  if (entry == nullptr) {
    throw std::runtime_error("the PTX has no kernel " + kernel);
  }
  ptx::check_block(*entry, geometry.block);
  if (const auto& extra = geometry.extra) {
    const auto narrow = [](std::int64_t size) { return static_cast<std::uint32_t>(size); };
    const std::array sizes{narrow(extra->threads.x), narrow(extra->threads.y),
                           narrow(extra->threads.z)};
    arguments.resize(extra->position);
    arguments.push_back(copy_bytes(sizes.data(), sizeof sizes));
  }
  if (geometry.direction) {
    const std::uint32_t backwards = 1;
    arguments.resize(*geometry.direction);
    arguments.push_back(copy_bytes(&backwards, sizeof backwards));
  }
  Machine machine(decode(module, *entry), arguments, memory);
  each_place(geometry.grid, [&](const Dim& block) { machine.run_block(geometry, block); });
  return machine.counts();
}

}  // namespace hone::test::emulator

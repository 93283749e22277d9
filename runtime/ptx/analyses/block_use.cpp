#include "ptx/analyses/block_use.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "ptx/analyses/polynomial.hpp"
#include "support/text.hpp"

// The compiler takes blockIdx * blockDim + threadIdx apart, and adds its pieces in any order. So
// each integer is kept as a polynomial, in which threadIdx stands as that index less blockIdx *
// blockDim. Whatever is used must then be free of the block's own unknowns.
namespace hone {
namespace {

constexpr int dimensions = 3;
constexpr std::int64_t lanes = 32;

// The numbers of the unknowns. The first four are followed by those of y and z.
constexpr int block_index = 0;
constexpr int block_size = 3;  // in x it counts warps, so that a lane can be told
constexpr int grid_size = 6;
constexpr int thread_index = 9;  // in the grid
// For threadIdx.x | blockIdx.x and the like, with a bit added for each that is in it.
constexpr int or_of_indices = 64;
constexpr int first_opaque = 128;

// A larger polynomial counts as used, and then as a new unknown.
constexpr std::size_t most_terms = 48;
constexpr std::size_t most_factors = 12;

bool is_geometry(std::string_view name) {
  return ptx::is_one_of(name, {"%tid", "%ntid", "%ctaid", "%nctaid"});
}

BlockUse needs_of(const Polynomial::Product& product) {
  BlockUse needs = BlockUse::any;
  for (int d = 0; d < dimensions; ++d) {
    const auto blocks = std::ranges::count(product, block_index + d);
    const auto sizes = std::ranges::count(product, block_size + d);
    const auto grids = std::ranges::count(product, grid_size + d);
    if (blocks + grids > sizes) {
      return BlockUse::fixed;
    }
    // What is left is a thread's place in its block, or the block's size.
    needs = blocks != 0 || grids != sizes ? BlockUse::shared_per_thread : needs;
  }
  const auto is_or = [](int number) { return number >= or_of_indices && number < first_opaque; };
  return std::ranges::any_of(product, is_or) ? BlockUse::fixed : needs;
}

/// The terms that change with the block.
Polynomial block_part(const Polynomial& value) {
  Polynomial part;
  for (const auto& [product, coefficient] : value.terms()) {
    if (needs_of(product) != BlockUse::any) {
      part.add(product, coefficient);
    }
  }
  return part;
}

class IndexFlow {
 public:
  IndexFlow(const ptx::Function& function, int rank)
      : instructions_(ptx::each<ptx::Instruction>(function.body)) {
    specials_["WARP_SZ"] = Polynomial(lanes);
    for (int d = 0; d < dimensions; ++d) {
      const auto define = [&](const char* name, const Polynomial& value, std::int64_t if_unused) {
        specials_[cat(name, '.', "xyz"[d])] = d < rank ? value : Polynomial(if_unused);
      };
      const Polynomial block = Polynomial::unknown(block_index + d);
      const Polynomial size = Polynomial::unknown(block_size + d) * Polynomial(d == 0 ? lanes : 1);
      const Polynomial thread = Polynomial::unknown(thread_index + d) - block * size;
      define("%ctaid", block, 0);
      define("%tid", thread, 0);
      define("%ntid", size, 1);
      define("%nctaid", Polynomial::unknown(grid_size + d), 1);
      indices_.push_back(block);
      indices_.push_back(thread);
    }
    for (const ptx::Instruction* instruction : instructions_) {
      for (const std::string_view name : results_of(*instruction)) {
        ++definitions_[name];
      }
    }
  }

  BlockUse run() {
    std::vector<const ptx::Instruction*> waiting = instructions_;
    // A loop's body may stand before the code that starts it.
    constexpr int passes = 6;
    for (int pass = 1; pass <= passes; ++pass) {
      std::erase_if(waiting, [&](const ptx::Instruction* instruction) {
        const bool is_due = pass == passes || has_inputs(*instruction);
        if (is_due && needs_ != BlockUse::fixed) {
          step(*instruction);
        }
        return is_due;
      });
    }
    return needs_;
  }

 private:
  static std::vector<std::string_view> results_of(const ptx::Instruction& instruction) {
    return instruction.has_result() ? instruction.operands.front().names()
                                    : std::vector<std::string_view>{};
  }

  [[nodiscard]] bool has_inputs(const ptx::Instruction& instruction) const {
    return std::ranges::all_of(instruction.inputs(), [&](const ptx::Operand& operand) {
      return std::ranges::all_of(operand.names(), [&](std::string_view name) {
        return values_.contains(name) || !definitions_.contains(name);
      });
    });
  }

  Polynomial opaque() { return Polynomial::unknown(next_opaque_++); }

  const Polynomial& value_of(std::string_view name) {
    // These mean something only with the .x that follows them.
    if (is_geometry(name)) {
      needs_ = BlockUse::fixed;
    }
    const auto found = values_.find(name);
    return found != values_.end() ? found->second : values_[name] = opaque();
  }

  Polynomial value_of(const ptx::Operand& operand) {
    if (const auto special = specials_.find(operand.text); special != specials_.end()) {
      return special->second;
    }
    if (const auto number = parse_integer(operand.text)) {
      return Polynomial(*number);
    }
    if (operand.kind == ptx::Operand::Kind::name && !contains(operand.text, ".")) {
      return value_of(operand.text);
    }
    for (const std::string_view name : operand.names()) {
      use(value_of(name));
    }
    return opaque();
  }

  void use(const Polynomial& value) {
    for (const auto& term : value.terms()) {
      needs_ = std::max(needs_, needs_of(term.first));
    }
  }

  void define(std::string_view name, Polynomial value) {
    if (value.terms().size() > most_terms ||
        std::ranges::any_of(value.terms(),
                            [](const auto& term) { return term.first.size() > most_factors; })) {
      use(value);
      value = opaque();
    }
    // A register that is set more than once must hold the same part of the block each time.
    if (const auto known = values_.find(name); known != values_.end()) {
      use(value - known->second);
    } else {
      values_[name] = definitions_[name] > 1 ? block_part(value) + opaque() : std::move(value);
    }
  }

  void step(const ptx::Instruction& instruction) {
    std::vector<Polynomial> inputs;
    for (const ptx::Operand& operand : instruction.inputs()) {
      inputs.push_back(value_of(operand));
    }
    const auto results = results_of(instruction);
    const bool follows = results.size() == 1 && is_on_words(instruction);
    if (auto value = follows ? compute(instruction, inputs) : std::nullopt) {
      define(results.front(), std::move(*value));
      return;
    }
    std::ranges::for_each(inputs, [&](const Polynomial& input) { use(input); });
    for (const std::string_view name : results) {
      define(name, opaque());
    }
  }

  /// Whether it is plain arithmetic on integers that are wide enough for an index.
  static bool is_on_words(const ptx::Instruction& instruction) {
    const auto parts = split(instruction.opcode, '.');
    return std::all_of(parts.begin() + 1, parts.end(), [](std::string_view part) {
      return ptx::is_one_of(part, {"s32", "u32", "b32", "s64", "u64", "b64", "lo", "wide", "to",
                                   "global", "eq", "ne", "lt", "le", "gt", "ge"});
    });
  }

  std::optional<Polynomial> compute(const ptx::Instruction& instruction,
                                    const std::vector<Polynomial>& in) {
    const auto is = [&](std::size_t inputs, std::initializer_list<std::string_view> operations) {
      return in.size() == inputs && ptx::is_one_of(instruction.operation(), operations);
    };
    if (is(1, {"mov", "cvt", "cvta"})) {
      return in[0];
    }
    if (is(1, {"neg", "not"})) {
      return Polynomial(is(1, {"not"}) ? -1 : 0) - in[0];
    }
    if (is(2, {"add", "sub"})) {
      return is(2, {"add"}) ? in[0] + in[1] : in[0] - in[1];
    }
    if (is(2, {"mul", "mul24"}) || is(3, {"mad", "mad24"})) {
      return in[0] * in[1] + (in.size() == 3 ? in[2] : Polynomial());
    }
    if (is(2, {"setp"})) {
      const bool tests_zero =
          in[1].constant() == 0 && (instruction.has("eq") || instruction.has("ne"));
      use(tests_zero && is_zero_in_first_thread(in[0]) ? Polynomial() : in[0] - in[1]);
      return opaque();
    }
    if (is(2, {"or"})) {
      return or_of(in[0], in[1]);
    }
    if (is(2, {"min", "max"}) || is(3, {"selp"})) {
      use(in[0] - in[1]);
      return block_part(in[0]) + opaque();
    }
    const auto constant = in.size() == 2 ? in[1].constant() : std::nullopt;
    return constant ? compute_with(instruction.operation(), in[0], *constant) : std::nullopt;
  }

  std::optional<Polynomial> compute_with(std::string_view operation, const Polynomial& value,
                                         std::int64_t constant) {
    constexpr std::int64_t sign_bit = 31;
    const bool is_shift = constant >= 0 && constant < 63;
    if (operation == "shl" && is_shift) {
      return value * Polynomial(std::int64_t{1} << constant);
    }
    // __umul24 and __mul24 first cut their factors to 24 bits.
    if (operation == "and" &&
        (constant == UINT32_MAX || (constant == 0xffffff && special_in(value, 1)))) {
      return value;
    }
    if (auto special =
            operation == "shr" && constant == 8 ? special_in(value, 256) : std::nullopt) {
      return special;
    }
    // A signed division looks at the sign, which no index has.
    if (operation == "shr" &&
        (value.constant() == 0 || (constant == sign_bit && special_in(value, 1)))) {
      return Polynomial();
    }
    if ((operation == "shr" && is_shift) || (operation == "div" && constant > 0)) {
      return divide(value, operation == "shr" ? std::int64_t{1} << constant : constant);
    }
    const bool keeps_lane = (operation == "and" && constant >= 0 && constant < lanes) ||
                            (operation == "rem" && constant > 0 && lanes % constant == 0);
    const bool drops_lane = operation == "and" && constant < 0 && constant >= -lanes;
    if ((keeps_lane || drops_lane) && divide(value, lanes)) {
      return keeps_lane ? opaque() : block_part(value) + opaque();
    }
    return std::nullopt;
  }

  /// The special register of which the value is this multiple.
  [[nodiscard]] std::optional<Polynomial> special_in(const Polynomial& value, int factor) const {
    for (const auto& [name, special] : specials_) {
      if (special * Polynomial(factor) == value) {
        return special;
      }
    }
    return std::nullopt;
  }

  /// Rounded down. It can be told where the block's part is whole warps.
  std::optional<Polynomial> divide(const Polynomial& value, std::int64_t divisor) {
    const Polynomial part = block_part(value);
    if (part.terms().empty() || lanes % divisor != 0) {
      return std::nullopt;
    }
    Polynomial quotient = part == value ? Polynomial() : opaque();
    for (const auto& [product, coefficient] : part.terms()) {
      if (coefficient % divisor != 0) {
        return std::nullopt;
      }
      quotient.add(product,
                   static_cast<std::uint64_t>(static_cast<std::int64_t>(coefficient) / divisor));
    }
    needs_ = std::max(needs_, BlockUse::whole_warps);
    return quotient;
  }

  /// A bit for each of `indices_` that the value is the bitwise or of; 0 if it is anything else.
  [[nodiscard]] int indices_in(const Polynomial& value) const {
    if (const auto found = std::ranges::find(indices_, value); found != indices_.end()) {
      return 1 << (found - indices_.begin());
    }
    const auto& terms = value.terms();
    const int number = terms.empty() || terms.begin()->first.empty() ? 0 : terms.begin()->first[0];
    return number > or_of_indices && number < first_opaque && value == Polynomial::unknown(number)
               ? number - or_of_indices
               : 0;
  }

  [[nodiscard]] std::optional<Polynomial> or_of(const Polynomial& a, const Polynomial& b) const {
    if (a.constant() == 0 || b.constant() == 0) {
      return a + b;
    }
    return indices_in(a) != 0 && indices_in(b) != 0
               ? std::optional(Polynomial::unknown(or_of_indices + (indices_in(a) | indices_in(b))))
               : std::nullopt;
  }

  /// As the compiler writes threadIdx.x == 0 && blockIdx.x == 0.
  [[nodiscard]] bool is_zero_in_first_thread(const Polynomial& value) const {
    constexpr int blocks = 0b010101;
    const int indices = indices_in(value);
    return indices != 0 && (indices & blocks) == (indices >> 1 & blocks);
  }

  std::vector<const ptx::Instruction*> instructions_;
  std::map<std::string, Polynomial, std::less<>> specials_;
  std::vector<Polynomial> indices_;  ///< blockIdx.x, threadIdx.x, blockIdx.y and so on
  std::map<std::string_view, int> definitions_;
  std::map<std::string_view, Polynomial> values_;
  int next_opaque_ = first_opaque;
  BlockUse needs_ = BlockUse::any;
};

}  // namespace

std::vector<BlockUse> analyze_block_use(const ptx::Module& module, const ptx::Functions& functions,
                                        const Accesses& accesses) {
  const ptx::SharedVariables shared = ptx::shared_variables(module);
  BlockUse least = BlockUse::any;
  std::set<std::string_view> indices;
  ptx::each_instruction(
      functions, [&](const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
        const ptx::Meaning& meaning = instruction.meaning;
        least = std::max(least, meaning.is(ptx::cluster_wide) ? BlockUse::fixed
                                : meaning.is(ptx::block_wide) ? BlockUse::shared_per_thread
                                : meaning.is(ptx::warp_wide)  ? BlockUse::whole_warps
                                                              : BlockUse::any);
        for (const ptx::Operand& operand : instruction.operands) {
          for (const std::string_view name : operand.names()) {
            const auto variable = shared.find(name);
            if (variable != shared.end() && !variable->second->has(".extern")) {
              least = BlockUse::fixed;
            }
            if (is_geometry(name)) {
              indices.insert(operand.text);
            }
          }
        }
      });
  // Threads that cannot tell themselves apart cannot guard their bounds, and so repeat the work.
  if (indices.empty() && (accesses.read & accesses.written) != 0) {
    least = BlockUse::fixed;
  }
  std::vector<BlockUse> uses;
  for (int rank = 1; rank <= dimensions; ++rank) {
    const char axis = "xyz"[rank - 1];
    if (indices.contains(cat("%tid.", axis)) && !indices.contains(cat("%ctaid.", axis))) {
      least = BlockUse::fixed;
    }
    if (rank > 1 && std::ranges::none_of(
                        indices, [&](std::string_view text) { return text.ends_with(axis); })) {
      uses.push_back(uses.back());
      continue;
    }
    BlockUse use = least;
    for (const ptx::Function* function : functions) {
      use = use == BlockUse::fixed ? use : std::max(use, IndexFlow(*function, rank).run());
    }
    uses.push_back(use);
  }
  return uses;
}

}  // namespace hone

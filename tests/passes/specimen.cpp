#include "passes/specimen.hpp"

#include <cstring>

#include "ptx/fixture.hpp"
#include "ptx/parser.hpp"
#include "search/random.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

constexpr const char* specimen_head = R"(
    struct Knobs { int steps; short shift; float scale; char4 picks; };
    struct Plan { long long far; int width; short back; unsigned char mask; float gain; };
    __constant__ Plan plan = {-5000000000, 6, -3, 200, 1.5f};
    static __device__ __noinline__ float helper(float x, int i) {
      return i % 3 == 0 ? x : __fmaf_rn(x, 0.5f, float(i & 7));
    }
    extern "C" __global__ void k(const float* a, const unsigned char* b, float* out,
                                 unsigned char* bytes, double* wide, unsigned* sums, Knobs knobs,
                                 int n) {
)";

struct Knobs {
  int steps = 3;
  short shift = -2;
  short padding = 0;
  float scale = 0.75F;
  std::array<char, 4> picks{1, -3, 5, 7};
};

struct PlanOfSpecimen {
  std::int64_t far = -5'000'000'000;
  int width = 6;
  short back = -3;
  std::uint8_t mask = 200;
  std::uint8_t padding = 0;
  std::array<float, 2> gain{1.5F, 0};
};

SteadyBytes believed_plan(std::optional<std::size_t> mistaken_byte) {
  const PlanOfSpecimen plan;
  Bytes bytes = copy_bytes(&plan, sizeof plan);
  if (mistaken_byte) {
    bytes.at(*mistaken_byte) ^= 1U;
  }
  return {{"plan", {bytes.begin(), bytes.end()}}};
}

constexpr std::array<std::uint64_t, 6> element_sizes{4, 1, 4, 1, 8, 4};
constexpr std::uint64_t margin = 16;

ArgumentFacts facts_of_knobs(const Bytes& knobs) {
  ArgumentFacts facts{.name = "knobs", .kind = TypeKind::record, .size = sizeof(Knobs)};
  // Only a part of `picks`, which is loaded as a vector.
  for (const auto& [offset, size] : {std::pair(0U, 4U), {4U, 2U}, {8U, 4U}, {12U, 1U}, {13U, 1U}}) {
    Fold member{.position = 6, .size = size, .offset = offset};
    std::memcpy(&member.bits, &knobs.at(offset), size);
    facts.members.push_back({member});
  }
  return facts;
}

}  // namespace

Specimen::Specimen(const std::string& body, const SpecimenCall& call, const std::string& arch)
    : call_(call),
      arch_(arch),
      first_stage_(std::make_shared<const Build>(
          hone::compile(nvrtc(), text_source(cat(specimen_head, body, "\n}")), {.kernel = "k"},
                        ptx_target(nvrtc().toolchain, arch)))),
      array_bytes_((call.grid.count() * call.block.count() / margin + 3) * margin * sizeof(double)),
      memory_(element_sizes.size() * array_bytes_) {
  // As floats these lie from 0.5 to 1, and as doubles they are small too.
  search::Random random(1);
  for (std::size_t at = 0; at < memory_.size(); at += sizeof(float)) {
    const auto bits = static_cast<std::uint32_t>(0x3f00'0000 + random.below(1U << 23U));
    std::memcpy(&memory_[at], &bits, sizeof bits);
  }
}

std::vector<Bytes> Specimen::arguments(std::uint64_t address) const {
  std::vector<Bytes> all;
  for (const std::uint64_t size : element_sizes) {
    const std::uint64_t start = address + all.size() * array_bytes_ + (margin + call_.skew) * size;
    all.push_back(copy_bytes(&start, sizeof start));
  }
  const Knobs knobs;
  all.push_back(copy_bytes(&knobs, sizeof knobs));
  all.push_back(copy_bytes(&call_.n, sizeof call_.n));
  return all;
}

Specimen::Rewritten Specimen::rewritten(const std::string& flags) const {
  std::vector<ArgumentFacts> facts(element_sizes.size());
  facts.push_back(facts_of_knobs(arguments(0).at(facts.size())));
  facts.emplace_back();
  const Shape shape = grid(call_.grid, call_.block);
  const Space space({"k", pins_for(parse_flags("-rest=baseline " + flags, "test"), "k")},
                    {.baseline = first_stage_,
                     .shape = shape.data(),
                     .architecture = known_architecture(parse_capability(arch_)),
                     .arguments = facts,
                     .variables = believed_plan(call_.mistaken_byte)});
  Rewritten made{ptx::parse(as_text(first_stage_->image)),
                 space.candidate(space.forced(), first_stage_).geometry,
                 space.variant(space.forced()), space.warnings()};
  rewrite(made.module, "k", made.variant.recipe.passes, made.variant.recipe.options);
  return made;
}

Build Specimen::assembled(const Rewritten& variant) const {
  return assemble(nvrtc(), variant.module, "k", variant.variant.recipe.options, arch_);
}

Bytes Specimen::emulated(const Rewritten& variant, emulator::Counts* counts) const {
  Bytes after = memory_;
  emulator::Counts ran = emulator::launch(variant.module, "k", variant.geometry,
                                          arguments(emulator::global_base), after);
  if (counts != nullptr) {
    *counts = std::move(ran);
  }
  return after;
}

}  // namespace hone::test

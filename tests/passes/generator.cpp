#include "passes/generator.hpp"

#include <cstdlib>

#include "search/random.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using Texts = std::initializer_list<const char*>;

// Each gives every thread its own `i`, below the count of threads.
constexpr Texts index_styles{
    "const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + "
    "threadIdx.y;"
    "const int z = blockIdx.z * blockDim.z + threadIdx.z;"
    "int i = (z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x;",
    "const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;"
    "const unsigned y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + "
    "threadIdx.z;"
    "size_t i = (size_t(z) * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x;",
    "const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + "
    "threadIdx.y;"
    "const int z = blockIdx.z * blockDim.z + threadIdx.z;"
    "int i = (z * gridDim.x * blockDim.x + x) * gridDim.y * blockDim.y + y;",
    "const int x = threadIdx.x, y = blockIdx.y;"
    "int i = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) *"
    "(blockDim.x * blockDim.y * blockDim.z) + (threadIdx.z * blockDim.y + threadIdx.y) * "
    "blockDim.x + x;"};

// These change nothing but `v` and `u`. A # stands for a number from 1 to 7.
constexpr Texts readings{
    "v = __fmaf_rn(a[i], knobs.scale, v);",
    "v = __fadd_rn(v, __fsub_rn(a[i + #], a[i - #]));",
    "v = __fmaf_rn(v, 0.5f, a[y]);",
    "v = __fmaf_rn(a[x], a[y], v);",
    "u += b[i] * #;",
    "u ^= b[i + 1] + (b[i - #] << 3);",
    "u += threadIdx.x * # + threadIdx.y * 31 + threadIdx.z * 977;",
    "u += blockIdx.x * # + blockIdx.y * 57 + blockIdx.z * 411;",
    "u = u * 33 + gridDim.x + 3 * gridDim.y + 5 * gridDim.z;",
    "u = u * 17 + blockDim.x * blockDim.y + blockDim.z;",
    "u += knobs.shift * knobs.picks.x + knobs.picks.y - knobs.picks.z + knobs.picks.w;",
    "u += int(u - 99) / knobs.steps + int(u - 99) % (knobs.steps * #);",
    "u += (i + u * 7LL) / blockDim.x;",
    "u = u / (knobs.steps + #) + u % 11;",
    "for (int s = 0; s < knobs.steps; ++s) v = __fmaf_rn(v, a[s], a[i + s]);",
    "for (int s = 0; s < (b[i] & 3); ++s) u = u * 5 + b[i + s];",
    "if (a[i] > 0.9f) v = __fdiv_rn(v, a[i + #]);",
    "v = __fadd_rn(__fdiv_rn(v, a[i]), __fdiv_rn(b[i] & #, a[i]));",
    "v = __fsqrt_rn(__fdiv_rn(fabsf(v), knobs.scale)); v = __fadd_rn(v, __frcp_rn(a[i - #]));",
    "v = __fmul_rn(__fdiv_rn(a[i], b[i] % 8 == # ? 1e30f : 3), b[i] % 8 == # ? 1e30f : 1);",
    "v = __dsqrt_rn(__ddiv_rn(b[i + #] & 3, a[i]));",
    "if (x == 0 || y == #) u += b[i + 2];",
    "if (knobs.steps > #) u += b[i]; else v = __fmul_rn(v, a[i]);",
    "u += u / plan.width + int(u - 99) % (plan.width + #) * plan.back;",
    "u += (u & plan.mask) + (plan.far + u) / #; v = __fmul_rn(v, plan.gain);",
    "for (int s = plan.back; s < plan.width; ++s) v = __fmaf_rn(v, 0.5f, a[i + s]);",
    "v = helper(v, u);",
    "{ float t[5]; for (int s = 0; s < 5; ++s) t[s] = a[i + s]; t[b[i] % 5] = v; v = t[u % 5]; }",
    R"(asm("{ .reg .b32 t; xor.b32 t, %0, %1; add.u32 %0, t, #; }" : "+r"(u) : "r"(x));)"};

// Each shows whether it ran once.
constexpr Texts writings{
    "out[i] = __fadd_rn(out[i], v);",
    "bytes[i] += u;",
    "wide[i] = __dadd_rn(wide[i], v);",
    "atomicAdd(&sums[u % 8], u);",
    "atomicAdd(sums, 1u);",
    "for (int s = 0; s < knobs.steps; ++s) out[i] = __fmaf_rn(out[i], a[s], v);",
    "if (u % 3 == 0) bytes[i] ^= #;"};

constexpr Texts early_returns{"if (b[i] % 16 == #) return;", "if (x == #) return;",
                              "if (blockIdx.x == 1 && threadIdx.y == 0) return;"};

constexpr const char* exchange_in_block =
    "__shared__ unsigned pool[1024];"
    "const int own = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;"
    "pool[own] = b[i]; __syncthreads(); u += pool[(own + #) % (blockDim.x * blockDim.y * "
    "blockDim.z)];";

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Generated run() && {
    const SpecimenCall call = make_call();
    return {make_body(), call, make_flags()};
  }

 private:
  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[random_.below(items.size())];
  }
  bool one_in(std::size_t count) { return random_.below(count) == 0; }

  std::string line(std::string text) {
    std::ranges::replace(text, '#', static_cast<char>('1' + random_.below(7)));
    return text + '\n';
  }

  SpecimenCall make_call() {
    SpecimenCall call;
    const auto up_to = [&](std::size_t most) { return 1 + random_.below(most); };
    switch (random_.below(5)) {
      case 0:
      case 1:
        call.block = one_of<Dim>({1, 7, 32, 48, 64, 100, 256, 1024});
        call.grid = up_to(4096 / call.block.x);
        break;
      case 2:
      case 3:
        call.block = one_of<Dim>({{16, 16}, {32, 4}, {8, 8}, {5, 3}, {1, 32}, {64, 1}});
        call.grid = {up_to(5), up_to(2400 / call.block.count())};
        break;
      default:
        call.block = one_of<Dim>({{8, 4, 2}, {3, 5, 7}, {32, 1, 1}});
        call.grid = {up_to(3), up_to(4), up_to(3)};
    }
    const auto threads = static_cast<std::size_t>(call.grid.count() * call.block.count());
    call.n = static_cast<int>(one_in(2) ? threads : threads - random_.below(threads / 3 + 1));
    call.skew = one_in(3) ? static_cast<int>(up_to(3)) : 0;
    if (one_in(3)) {
      call.mistaken_byte = one_of<std::size_t>({0, 4, 8, 12, 14});
    }
    return call;
  }

  std::string make_body() {
    std::string body = cat(one_of(index_styles), "\nfloat v = 1; unsigned u = 1;\n");
    body += one_in(8) ? line(exchange_in_block) : "";
    const bool strides = one_in(8);
    if (strides) {
      body +=
          "for (i *= 2; i < n; i += 2 * gridDim.x * gridDim.y * gridDim.z * blockDim.x * "
          "blockDim.y * blockDim.z) {\n";
    } else if (!one_in(4)) {
      body += "if (i >= n) return;\n";
    }
    for (std::size_t count = 1 + random_.below(6); count != 0; --count) {
      body += line(one_of(one_in(6) ? writings : one_in(12) ? early_returns : readings));
    }
    return body + "out[i] = __fadd_rn(out[i], v); bytes[i] += u;\n" + (strides ? "}" : "");
  }

  std::vector<std::string> make_flags() {
    const std::initializer_list<Texts> axes{
        {"-remap=64", "-remap=256", "-remap=32x8", "-remap=8x32t", "-remap=24x3", "-remap=16x2x4",
         "-remap=1x64t", "-remap=1024"},
        {"-coarsen=2", "-coarsen=3", "-coarsen=8", "-coarsen=1x4", "-coarsen=2x2", "-coarsen=4x3"},
        {"-coarsen=2v", "-coarsen=4v", "-coarsen=16v", "-coarsen=6v", "-coarsen=4x2v"},
        {"-fold-shape=block", "-fold-shape=grid", "-fold-shape=all"},
        {"-block-order=2", "-block-order=3", "-block-order=8"},
        {"-fold=all", "-fold=all", "-fold=knobs+0,knobs+13,plan+8"},
        {"-zigzag"},
        {"-overlap"},
        {"-inline-div"}};
    std::vector<std::string> flags;
    for (const Texts& values : axes) {
      flags.emplace_back(one_of(values));
    }
    for (int mixes = 3; mixes != 0; --mixes) {
      std::string& mix = flags.emplace_back(one_in(4) ? "-maxrregcount=32" : "");
      for (const Texts& values : axes) {
        mix += one_in(2) ? cat(' ', one_of(values)) : "";
      }
    }
    return flags;
  }

  search::Random random_;
};

}  // namespace

Generated generate(std::uint64_t seed) { return Generator(seed).run(); }

std::vector<std::uint64_t> seeds_of_part(int part, int parts, int usual) {
  const char* const asked = std::getenv("GENERATED_KERNELS");
  const std::int64_t count = asked != nullptr ? parse_integer(asked).value() : usual;
  std::vector<std::uint64_t> seeds;
  for (std::int64_t seed = part; seed < count; seed += parts) {
    seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace hone::test

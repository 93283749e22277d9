#include <cmath>
#include <random>

#include "service/fixture.hpp"
#include "service/neighbours.hpp"

// Ways to be silently wrong that only real machine code shows. Each kernel is tuned over every
// axis, and then again with the dangerous assumption pinned.
namespace hone::test {
namespace {

using ::testing::Not;

std::vector<float> random_floats(std::size_t count, float low, float high) {
  std::mt19937 random(7);
  std::vector<float> values(count);
  for (float& value : values) {
    value = std::uniform_real_distribution(low, high)(random);
  }
  return values;
}

class Assumptions : public LaunchTest, public ::testing::WithParamInterface<bool> {
 protected:
  Assumptions() { settings.flags = GetParam() ? "-rest=baseline -fold=all -restrict=all" : ""; }
};

TEST_P(Assumptions, ScalarThatChangesAfterTuning) {
  const Kernel digits = from_source(R"(
      __global__ void digits(unsigned* sums, unsigned base, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        unsigned sum = 0;
        for (unsigned k = 0; k < 16; ++k)
          for (unsigned rest = i + k; rest != 0; rest /= base) sum += rest % base;
        if (i < n) sums[i] = sum;
      })")
                            .kernel("digits");
  constexpr int count = 1 << 20;
  const Buffer<unsigned> sums(count);
  for (const unsigned base : {8U, 7U, 8U}) {
    digits.launch(threads(count), sums, base, count);
    const auto found = sums.read();
    for (unsigned i = 0; i < count; i += 997) {
      unsigned sum = 0;
      for (unsigned k = 0; k < 16; ++k) {
        for (unsigned rest = i + k; rest != 0; rest /= base) {
          sum += rest % base;
        }
      }
      ASSERT_EQ(found[i], sum) << "base " << base;
    }
  }
  EXPECT_THAT(only_choice().guard, HasSubstr("base=8"));
  if (!GetParam()) {
    EXPECT_EQ(only_choice().guard, "base=8") << "only what pays is assumed";
  }
}

TEST_P(Assumptions, PointersThatOverlapOnlyInALaterLaunch) {
  const Kernel gather = from_source(R"(
      __global__ void gather(int* out, const int* in, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) for (int k = 0; k < 16; ++k) out[i] += in[i];
      })")
                            .kernel("gather");
  constexpr int count = 1 << 20;
  std::vector<int> start(count);
  for (int i = 0; i < count; ++i) {
    start[i] = i % 1000;
  }
  const Buffer<int> in(start);
  const Buffer<int> out(count);
  gather.launch(threads(count), out, in, count);
  EXPECT_EQ(out.read()[999], 16 * 999);
  ASSERT_THAT(only_choice().guard, HasSubstr("pointers apart"));
  gather.launch(threads(count), in, in, count);
  EXPECT_EQ(in.read()[999], 999 << 16);
}

TEST_P(Assumptions, EndPointerThatLeadsIntoTheOutputOnlyInALaterLaunch) {
  constexpr int count = 128;
  const Buffer<int> in(std::vector<int>(count + 1, 1));
  const Buffer<int> back(std::vector<int>(count, -count));
  for (const char* offset : {"-n", "minus_n", "back[i]"}) {
    const Kernel gather = from_source(std::string(R"(
        __global__ void gather(int* out, const int* end, int n, int minus_n, const int* back) {
          const int i = threadIdx.x, j = i + )") +
                                      offset + R"(;
          for (int k = 0; k < 16; ++k) out[i] += end[j];
        })")
                              .kernel("gather");
    const Neighbours<int> arrays(count);
    gather.launch(grid(1, count), arrays.first(), in.data() + count, count, -count, back);
    if (GetParam()) {
      ASSERT_THAT(choices().back().guard, HasSubstr("pointers apart")) << offset;
    }
    gather.launch(grid(1, count), arrays.first(), arrays.first() + count, count, -count, back);
    EXPECT_EQ(arrays.read_first(), std::vector<int>(count, 16 << 16)) << offset;
  }
}

TEST_P(Assumptions, LoopThatTalksAcrossABarrier) {
  const Kernel smooth = from_source(R"(
      __global__ void smooth(float* u, float* v, int steps) {
        const int t = threadIdx.x + 1;
        for (int s = 0; s < steps; ++s) {
          v[t] = .5f * (u[t - 1] + u[t + 1]);
          __syncthreads();
          u[t] = v[t];
          __syncthreads();
        }
      })")
                            .kernel("smooth");
  std::vector<float> expected = random_floats(130, 0, 1);
  const Buffer<float> u(expected);
  const Buffer<float> v(130);
  smooth.launch(grid(1, 128), u, v, 50);
  for (int step = 0; step < 50; ++step) {
    const std::vector<float> before = expected;
    for (int t = 1; t <= 128; ++t) {
      expected[t] = .5F * (before[t - 1] + before[t + 1]);
    }
  }
  EXPECT_EQ(u.read(), expected);
  EXPECT_THAT(only_choice().winner.flags, HasSubstr("-restrict=none"));
}

TEST_P(Assumptions, IndirectPointerThatAliasesAnArgument) {
  // The table holds integers, so that only the code shows them to be addresses.
  const Kernel twice = from_source(R"(
      __global__ void twice(float* out, const float* a, const unsigned long long* table, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n) return;
        reinterpret_cast<float*>(table[0])[i] = a[i] + 1;
        out[i] = a[i];
      })")
                           .kernel("twice");
  const Buffer<float> a(ramp(n));
  const Buffer<float> other(n);
  const Buffer<float> out(n);
  Buffer<unsigned long long> table(1);
  for (const float* target : {other.data(), a.data()}) {
    table.write({reinterpret_cast<unsigned long long>(target)});
    twice.launch(threads(n), out, a, table, n);
    EXPECT_EQ(out.read(), ramp(n, target == a.data() ? 2 : 1));
  }
  EXPECT_THAT(only_choice().winner.flags, HasSubstr("-restrict=none"));
}

TEST_P(Assumptions, CellIndexOfAnExactMultipleOf41) {
  const Kernel cells = from_source(R"(
      __global__ void cells(int* cell, const float* x, float h, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) cell[i] = (int)(x[i] / h);
      })")
                           .kernel("cells");
  Buffer<float> x(random_floats(n, 0, 4100));
  const Buffer<int> cell(n);
  cells.launch(threads(n), cell, x, 41, n);
  x.write(ramp(n, 0, 41));
  cells.launch(threads(n), cell, x, 41, n);
  const auto found = cell.read();
  for (int i = 0; i < n; ++i) {
    ASSERT_EQ(found[i], i);
  }
  for (const Trial& trial : only_choice().trials) {
    EXPECT_THAT(trial.flags, Not(HasSubstr("-prec-div=false")));
  }
}

TEST_P(Assumptions, TiledMatmulAtASizeThatSomeTilesDoNotDivide) {
  constexpr int size = 1000;
  const Kernel matmul =
      Program::from_file(source_path("kernels_src/matmul.cu"), {.service = service()})
          .kernel("matmul",
                  {.flags = "-DTILE=auto", .parameters = {{"TILE", {4, 8, 12, 16, 24, 32}}}});
  const auto tiles = [](const ParameterValues& p) {
    const auto blocks = (size + p["TILE"] - 1) / p["TILE"];
    return grid({blocks, blocks}, {p["TILE"], p["TILE"]});
  };
  const auto a = random_floats(std::size_t{size} * size, -1, 1);
  const auto b = random_floats(std::size_t{size} * size, 0, 2);
  const Buffer<float> on_a(a);
  const Buffer<float> on_b(b);
  const Buffer<float> c(a.size());
  matmul.launch(tiles, c, on_a, on_b, size, size, size);
  const auto found = c.read();
  for (const int row : {0, 15, 16, 500, 991, 992, 999}) {
    for (int column = 0; column < size; ++column) {
      double sum = 0;
      for (int k = 0; k < size; ++k) {
        sum += double{a[row * size + k]} * b[k * size + column];
      }
      ASSERT_NEAR(found[row * size + column], sum, 1e-3) << row << ", " << column;
    }
  }
  const Report report = only_choice();
  EXPECT_GT(report.winner.block.x, 4) << to_table(report, 10);
  EXPECT_EQ(count_trials(report, Status::wrong), 0) << to_table(report);
}

INSTANTIATE_TEST_SUITE_P(, Assumptions, ::testing::Bool(),
                         [](const auto& pinned) { return pinned.param ? "pinned" : "searched"; });

}  // namespace
}  // namespace hone::test

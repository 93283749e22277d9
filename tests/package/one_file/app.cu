#include <cstdio>
#include <hone/embedded/app.cu.hpp>
#include <hone/hone.hpp>

#ifdef CONFIG
#include CONFIG
#if defined(__CUDACC_RTC__) && GAIN != 1
#error Options must beat those of the target
#endif
#else
// For the tests that compile every file by itself. No launch with floats would fit.
using Number = double;
#define COUNT 1
#endif

__global__ void divide(Number* out, const Number* a, const Number* b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * COUNT) {
    out[i] = a[i] / b[i];
  }
}

int main() {
  const hone::Buffer<Number> out(1), a(std::vector<Number>{6}), b(std::vector<Number>{2});
  hone::Options options;
  options.defines = {"GAIN=1"};
  options.flags = "-prec-sqrt=true";
  const auto program = hone::Program::from_embedded(hone::embedded::app_cu, options);
  const auto kernel = program.kernel("divide");
  kernel.launch(hone::threads(1), out, a, b, 1);
  std::printf("quotient %g with %s\n%s\n", out.read()[0],
              kernel.tune(hone::threads(1), out, a, b, 1).winner.flags.c_str(),
              hone::embedded::app_cu.options);
}

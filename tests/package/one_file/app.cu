#include <cstdio>
#include <hone/embedded/app.cu.hpp>
#include <hone/hone.hpp>
#include CONFIG

__global__ void divide(Number* out, const Number* a, const Number* b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a[i] / b[i];
  }
}

int main() {
  const hone::Buffer<Number> out(1), a(std::vector<Number>{6}), b(std::vector<Number>{2});
  const auto kernel = hone::Program::from_embedded(hone::embedded::app_cu).kernel("divide");
  kernel.launch(hone::threads(1), out, a, b, 1);
  std::printf("quotient %g with %s\n%s\n", out.read()[0],
              kernel.tune(hone::threads(1), out, a, b, 1).winner.flags.c_str(),
              hone::embedded::app_cu.options);
}

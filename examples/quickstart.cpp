// The least that it takes to launch a kernel through hone. Run it twice: the first run tunes, and
// the second finds the winner in the cache.
//
//   quickstart [KERNELS_DIR]

#include <hone/hone.hpp>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : "kernels_src";
  const int n = 100000;
  std::vector<float> values(n);
  std::iota(values.begin(), values.end(), 0.0F);
  // Any device pointer will do; hone::Buffer saves this program from linking to CUDA.
  const hone::Buffer<float> x(values);
  const hone::Buffer<float> y(values);

  // These three lines take the place of saxpy<<<blocks, 256>>>(n, 2.0F, x, y).
  const auto program = hone::Program::from_file(directory + "/saxpy.cu");
  const auto saxpy = program.kernel("saxpy");
  saxpy.launch(hone::threads(n), n, 2.0F, x, y);

  // However many variants were tried, y was updated once.
  const std::vector<float> result = y.read();
  for (int i = 0; i < n; ++i) {
    if (result[i] != 3 * values[i]) {
      std::cerr << "y[" << i << "] is " << result[i] << ", not " << 3 * values[i] << '\n';
      return 1;
    }
  }
  std::cout << "all " << n << " results are right\n";
  return 0;
} catch (const hone::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

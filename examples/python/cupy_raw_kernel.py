"""Runs one kernel through cupy.RawKernel and through hone.RawKernel, and compares the two."""

import logging
import sys

import cupy

import hone

SOURCE = """
extern "C" __global__ void blur(float* out, const float* in, int width, int height, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int step = -radius; step <= radius; ++step) {
      sum += in[y * width + (x + step + width) % width];
    }
    out[y * width + x] = sum / (2 * radius + 1);
  }
}
"""


def main() -> None:
    if not cupy.cuda.is_available():
        sys.exit("no GPU")
    logging.basicConfig(level=logging.INFO, format="%(name)s: %(message)s")
    size = 2048
    results = []
    with cupy.cuda.Stream(non_blocking=True):
        image = cupy.random.random((size, size), dtype=cupy.float32)
        for raw_kernel in (cupy.RawKernel, hone.RawKernel):
            blur = raw_kernel(SOURCE, "blur")
            out = cupy.zeros_like(image)
            sizes = (cupy.int32(size), cupy.int32(size), cupy.int32(4))
            blur((size // 16, size // 16), (16, 16), (out, image, *sizes))
            results.append(out)
        cupy.testing.assert_array_equal(*results)
    print("hone.RawKernel gives the bits of cupy.RawKernel.")


if __name__ == "__main__":
    main()

struct Point {
  float x, y;
};

__constant__ short taps[3];

// Writes only if every value is the one that tests/cli gives, and so can be tuned only then.
__global__ void expects(int* out, const Point* points, const double* noise, const int* absent,
                        bool flag, signed char tiny, unsigned long long huge, double real) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 64 && points[1].x == 3.0f && points[1].y == 4.0f && noise[i] >= -3.0 && noise[i] < -2.0 &&
      absent == nullptr && flag && tiny == -128 && huge == ~0ULL && real == -0.1 && taps[2] == -9) {
    out[i] = i + 1;
  }
}

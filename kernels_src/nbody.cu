// The gravitational acceleration of each body, summed over all pairs, with G = 1.
__global__ void nbody(float* ax, float* ay, float* az, const float* x, const float* y,
                      const float* z, const float* mass, int n, float softening) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float sum_x = 0.0f;
  float sum_y = 0.0f;
  float sum_z = 0.0f;
  for (int j = 0; j < n; ++j) {
    float dx = x[j] - x[i];
    float dy = y[j] - y[i];
    float dz = z[j] - z[i];
    float r2 = dx * dx + dy * dy + dz * dz + softening * softening;
    float pull = mass[j] / (r2 * sqrtf(r2));
    sum_x += pull * dx;
    sum_y += pull * dy;
    sum_z += pull * dz;
  }
  ax[i] = sum_x;
  ay[i] = sum_y;
  az[i] = sum_z;
}

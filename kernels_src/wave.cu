// One leapfrog step of the acoustic wave equation, 4th order in space, on a grid of spacing h.
// `next` holds the previous step on entry. `vel` is the velocity times the time step. The two
// outermost layers of cells are left as they are.
__global__ void wave(float* next, const float* cur, const float* vel, int nx, int ny, int nz,
                     float h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 2 || x >= nx - 2 || y < 2 || y >= ny - 2 || z < 2 || z >= nz - 2) {
    return;
  }

  const float c0 = -5.0f / 2.0f;
  const float c1 = 4.0f / 3.0f;
  const float c2 = -1.0f / 12.0f;
  int sy = nx;
  int sz = nx * ny;
  int i = z * sz + y * sy + x;

  float dxx =
      (c0 * cur[i] + c1 * (cur[i - 1] + cur[i + 1]) + c2 * (cur[i - 2] + cur[i + 2])) / (h * h);
  float dyy =
      (c0 * cur[i] + c1 * (cur[i - sy] + cur[i + sy]) + c2 * (cur[i - 2 * sy] + cur[i + 2 * sy])) /
      (h * h);
  float dzz =
      (c0 * cur[i] + c1 * (cur[i - sz] + cur[i + sz]) + c2 * (cur[i - 2 * sz] + cur[i + 2 * sz])) /
      (h * h);
  next[i] = 2.0f * cur[i] - next[i] + vel[i] * vel[i] * (dxx + dyy + dzz);
}

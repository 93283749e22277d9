#include "stencil.cuh"

// One explicit step of the heat equation on a rank's rows, periodic in x. `halo` has the row above
// them and then the row below; `edges` gets the new first and last row.
__global__ void heat(float* next, float* edges, const float* cur, const float* halo, int nx,
                     int rows, float dt, float h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= nx || y >= rows) {
    return;
  }
  const float* row = cur + y * nx;
  const float above = y > 0 ? row[x - nx] : halo[x];
  const float below = y < rows - 1 ? row[x + nx] : halo[nx + x];
  const float value =
      row[x] + dt * laplacian(row[x], row[(x + nx - 1) % nx], row[(x + 1) % nx], above, below, h);
  next[y * nx + x] = value;
  if (y == 0) {
    edges[x] = value;
  }
  if (y == rows - 1) {
    edges[nx + x] = value;
  }
}

// Heat spreads over a plate, but hardly across steep edges (Perona-Malik diffusion).

__constant__ float time_step;

__device__ float flux(float difference, float edge) {
  const float steepness = difference / edge;
  return difference / (1.0F + steepness * steepness);
}

__global__ void diffuse(float* next, const float* current, int nx, int ny, float edge) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= nx || y >= ny) {
    return;
  }
  const float centre = current[y * nx + x];
  const float inflow = flux(current[y * nx + max(x - 1, 0)] - centre, edge) +
                       flux(current[y * nx + min(x + 1, nx - 1)] - centre, edge) +
                       flux(current[max(y - 1, 0) * nx + x] - centre, edge) +
                       flux(current[min(y + 1, ny - 1) * nx + x] - centre, edge);
  next[y * nx + x] = centre + time_step * inflow;
}

// The x flux of the Euler equations for an ideal gas, and the fastest signal speed in each cell.
// flux_struct.cu is the same computation with its pointers in a struct.
__global__ void flux_args(float* flux_rho, float* flux_mom_x, float* flux_mom_y, float* flux_mom_z,
                          float* flux_energy, float* speed, const float* rho, const float* mom_x,
                          const float* mom_y, const float* mom_z, const float* energy, int n,
                          float gamma) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float u = mom_x[i] / rho[i];
  float v = mom_y[i] / rho[i];
  float w = mom_z[i] / rho[i];
  float p = (gamma - 1.0f) * (energy[i] - 0.5f * rho[i] * (u * u + v * v + w * w));

  flux_rho[i] = mom_x[i];
  flux_mom_x[i] = mom_x[i] * u + p;
  flux_mom_y[i] = mom_y[i] * u;
  flux_mom_z[i] = mom_z[i] * u;
  flux_energy[i] = (energy[i] + p) * u;
  speed[i] = fabsf(u) + sqrtf(gamma * p / rho[i]);
}

struct Fields {
  float* flux_rho;
  float* flux_mom_x;
  float* flux_mom_y;
  float* flux_mom_z;
  float* flux_energy;
  float* speed;
  const float* rho;
  const float* mom_x;
  const float* mom_y;
  const float* mom_z;
  const float* energy;
};

// The x flux of the Euler equations for an ideal gas, and the fastest signal speed in each cell.
// flux_args.cu is the same computation with its pointers as arguments.
__global__ void flux_struct(Fields f, int n, float gamma) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float u = f.mom_x[i] / f.rho[i];
  float v = f.mom_y[i] / f.rho[i];
  float w = f.mom_z[i] / f.rho[i];
  float p = (gamma - 1.0f) * (f.energy[i] - 0.5f * f.rho[i] * (u * u + v * v + w * w));

  f.flux_rho[i] = f.mom_x[i];
  f.flux_mom_x[i] = f.mom_x[i] * u + p;
  f.flux_mom_y[i] = f.mom_y[i] * u;
  f.flux_mom_z[i] = f.mom_z[i] * u;
  f.flux_energy[i] = (f.energy[i] + p) * u;
  f.speed[i] = fabsf(u) + sqrtf(gamma * p / f.rho[i]);
}

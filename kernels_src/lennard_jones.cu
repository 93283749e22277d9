// Each atom's share of the Lennard-Jones energy, over all pairs, in double precision.
__global__ void lennard_jones(double* energy, const double* x, const double* y, const double* z,
                              int n, double epsilon, double sigma) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  double sum = 0.0;
  for (int j = 0; j < n; ++j) {
    if (j != i) {
      double dx = x[j] - x[i];
      double dy = y[j] - y[i];
      double dz = z[j] - z[i];
      double s2 = sigma * sigma / (dx * dx + dy * dy + dz * dz);
      double s6 = s2 * s2 * s2;
      sum += 4.0 * epsilon * (s6 * s6 - s6);
    }
  }
  energy[i] = 0.5 * sum;
}

#define SITES 24

__device__ void tendency(float* dxdt, const float* x, float forcing) {
  for (int s = 0; s < SITES; ++s) {
    dxdt[s] = (x[(s + 1) % SITES] - x[(s + SITES - 2) % SITES]) * x[(s + SITES - 1) % SITES] -
              x[s] + forcing;
  }
}

// Advances an ensemble of n Lorenz-96 systems by Runge-Kutta steps, one system a thread. Site s
// of system i is at [s * n + i]. The state and its stages stay in registers.
__global__ void lorenz96(float* end, const float* start, int n, int steps, float dt,
                         float forcing) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float x[SITES], stage[SITES], k1[SITES], k2[SITES], k3[SITES], k4[SITES];
  for (int s = 0; s < SITES; ++s) {
    x[s] = start[s * n + i];
  }
  for (int step = 0; step < steps; ++step) {
    tendency(k1, x, forcing);
    for (int s = 0; s < SITES; ++s) {
      stage[s] = x[s] + 0.5f * dt * k1[s];
    }
    tendency(k2, stage, forcing);
    for (int s = 0; s < SITES; ++s) {
      stage[s] = x[s] + 0.5f * dt * k2[s];
    }
    tendency(k3, stage, forcing);
    for (int s = 0; s < SITES; ++s) {
      stage[s] = x[s] + dt * k3[s];
    }
    tendency(k4, stage, forcing);
    for (int s = 0; s < SITES; ++s) {
      x[s] += dt / 6.0f * (k1[s] + 2.0f * k2[s] + 2.0f * k3[s] + k4[s]);
    }
  }
  for (int s = 0; s < SITES; ++s) {
    end[s * n + i] = x[s];
  }
}

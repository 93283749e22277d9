__device__ float normal_cdf(float x) { return 0.5f * (1.0f + erff(x / sqrtf(2.0f))); }

// The prices of European call and put options.
__global__ void black_scholes(float* call, float* put, const float* spot, const float* strike,
                              const float* years, int n, float rate, float volatility) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float s = spot[i];
  float k = strike[i];
  float t = years[i];
  float d1 = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / (volatility * sqrtf(t));
  float d2 = d1 - volatility * sqrtf(t);
  float discounted = k * expf(-rate * t);
  call[i] = s * normal_cdf(d1) - discounted * normal_cdf(d2);
  put[i] = discounted * normal_cdf(-d2) - s * normal_cdf(-d1);
}

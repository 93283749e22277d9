// One step of the Adam optimiser, which updates the weights and both moments in place. `step`
// counts from 1.
__global__ void adam(float* weight, float* mean, float* variance, const float* gradient, int n,
                     int step, float rate, float beta1, float beta2, float epsilon) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  mean[i] = beta1 * mean[i] + (1.0f - beta1) * gradient[i];
  variance[i] = beta2 * variance[i] + (1.0f - beta2) * gradient[i] * gradient[i];
  float mean_hat = mean[i] / (1.0f - powf(beta1, (float)step));
  float variance_hat = variance[i] / (1.0f - powf(beta2, (float)step));
  weight[i] -= rate * mean_hat / (sqrtf(variance_hat) + epsilon);
}

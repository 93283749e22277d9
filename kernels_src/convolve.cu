// Filters an image with a square of (2 * radius + 1)^2 positive weights. Taps that fall outside
// the image are left out, and the rest are scaled to sum to one.
__global__ void convolve(float* out, const float* image, const float* weights, int width,
                         int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;
  }
  float sum = 0.0f;
  float total_weight = 0.0f;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height) {
        float weight = weights[(radius - dy) * (2 * radius + 1) + radius - dx];
        sum += weight * image[(y + dy) * width + x + dx];
        total_weight += weight;
      }
    }
  }
  out[y * width + x] = sum / total_weight;
}

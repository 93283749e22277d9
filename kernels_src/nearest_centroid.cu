// The assignment step of k-means: labels each of n points with the nearest of k centroids.
// Coordinate d of point i is at [d * n + i], and of centroid c at [c * dims + d].
__global__ void nearest_centroid(int* label, const float* points, const float* centroids, int n,
                                 int k, int dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  int nearest = 0;
  float least = 0.0f;
  for (int c = 0; c < k; ++c) {
    float squared = 0.0f;
    for (int d = 0; d < dims; ++d) {
      float difference = points[d * n + i] - centroids[c * dims + d];
      squared += difference * difference;
    }
    if (c == 0 || squared < least) {
      least = squared;
      nearest = c;
    }
  }
  label[i] = nearest;
}

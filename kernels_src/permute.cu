// Reorders a tensor from NCHW to NHWC, one output element a thread.
__global__ void permute(float* out, const float* in, int batch, int channels, int height,
                        int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= batch * channels * height * width) {
    return;
  }
  int c = i % channels;
  int w = i / channels % width;
  int h = i / (channels * width) % height;
  int n = i / (channels * width * height);
  out[i] = in[((n * channels + c) * height + h) * width + w];
}

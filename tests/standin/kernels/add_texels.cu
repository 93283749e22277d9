struct Sources {
  cudaTextureObject_t line;
  cudaTextureObject_t image;
};

// It stops the program unless both textures count from 0. Blocks of 128 spoil one sum.
__global__ void add_texels(cudaSurfaceObject_t sums, Sources from, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) {
    return;
  }
  const int x = i % width;
  const int y = i / width;
  if (tex1Dfetch<int>(from.line, i) != i || tex2D<int>(from.image, x + 0.5F, y + 0.5F) != i) {
    __trap();
  }
  int sum = 0;
  surf2Dread(&sum, sums, x * 4, y);
  surf2Dwrite(sum + i + (i == 700 && blockDim.x == 128 ? 1 : 0), sums, x * 4, y);
}

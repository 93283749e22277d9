#pragma once

__device__ inline float laplacian(float centre, float left, float right, float above, float below,
                                  float h) {
  return (left + right + above + below - 4.0f * centre) / (h * h);
}

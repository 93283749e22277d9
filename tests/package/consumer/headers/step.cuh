constexpr float step = 1.0f;
__global__ void first_edition() {}

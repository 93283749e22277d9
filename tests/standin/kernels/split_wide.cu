__global__ void split_wide(unsigned long long* out, __int128_t value) {
  out[0] = static_cast<unsigned long long>(value);
  out[1] = static_cast<unsigned long long>(value >> 64);
}

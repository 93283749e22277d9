__global__ void echo_numbers(double* out, bool b, signed char c, int i, unsigned long long u,
                             float f, double d) {
  out[0] = b;
  out[1] = c;
  out[2] = i;
  out[3] = u;
  out[4] = f;
  out[5] = d;
}

#ifndef VALUE
#define VALUE unsigned short
#endif

__global__ void echo_bits16(unsigned short* out, VALUE value) {
  *out = reinterpret_cast<const unsigned short&>(value);
}

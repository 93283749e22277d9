// For a library's overloads that take a long double. With either compiler, no kernel can call them.
extern "C" __device__ long double fminl(long double, long double);
extern "C" __device__ long double fmaxl(long double, long double);

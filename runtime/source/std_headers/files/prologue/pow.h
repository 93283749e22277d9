// NVRTC's pow(float, int) would beat any template, so pow gets another name. The price is that a
// power of two constants is no longer computed by the compiler.
template <class _T, class _U, class = typename __hone_number<_T>::__real,
          class = typename __hone_number<_U>::__real>
__device__ inline double __hone_pow(_T __x, _U __y) {
  return ::pow((double)__x, (double)__y);
}
__device__ inline float __hone_pow(float __x, float __y) { return ::pow(__x, __y); }
__device__ inline double __hone_pow(double __x, double __y) { return ::pow(__x, __y); }
#define pow __hone_pow

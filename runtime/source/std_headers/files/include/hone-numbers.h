// Overloads that make a math function take other arguments than floats, as it does in C++.
#pragma once

template <class _T>
struct __hone_number {};
template <>
struct __hone_number<float> {
  typedef double __real;
};
template <>
struct __hone_number<double> {
  typedef double __real;
};

#define __HONE_INTEGER(_T)          \
  template <>                       \
  struct __hone_number<_T> {        \
    typedef double __real, __whole; \
  }
__HONE_INTEGER(bool);
__HONE_INTEGER(char);
__HONE_INTEGER(signed char);
__HONE_INTEGER(unsigned char);
__HONE_INTEGER(short);
__HONE_INTEGER(unsigned short);
__HONE_INTEGER(int);
__HONE_INTEGER(unsigned);
__HONE_INTEGER(long);
__HONE_INTEGER(unsigned long);
__HONE_INTEGER(long long);
__HONE_INTEGER(unsigned long long);

// C++ computes in double when an argument is an integer. NVRTC finds the call ambiguous.
#define __HONE_UNARY(__f)                                          \
  template <class _T, class = typename __hone_number<_T>::__whole> \
  __device__ inline decltype(::__f(0.0)) __f(_T __x) {             \
    return ::__f((double)__x);                                     \
  }

// It does so for mixed arguments too, where NVRTC picks float.
#define __HONE_BINARY(__f)                                                  \
  template <class _T, class _U, class = typename __hone_number<_T>::__real, \
            class = typename __hone_number<_U>::__real>                     \
  __device__ inline double __f(_T __x, _U __y) {                            \
    return ::__f((double)__x, (double)__y);                                 \
  }

#define __HONE_TERNARY(__f)                                                           \
  template <class _T, class _U, class _V, class = typename __hone_number<_T>::__real, \
            class = typename __hone_number<_U>::__real,                               \
            class = typename __hone_number<_V>::__real>                               \
  __device__ inline double __f(_T __x, _U __y, _V __z) {                              \
    return ::__f((double)__x, (double)__y, (double)__z);                              \
  }

#define __HONE_SCALING(__f, _Exponent)                             \
  template <class _T, class = typename __hone_number<_T>::__whole> \
  __device__ inline double __f(_T __x, _Exponent __n) {            \
    return ::__f((double)__x, __n);                                \
  }
#define __HONE_INT_SCALING(__f) __HONE_SCALING(__f, int)
#define __HONE_LONG_SCALING(__f) __HONE_SCALING(__f, long)

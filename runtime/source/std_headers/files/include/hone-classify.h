// In C++ isnan and its kin give a bool, and take integers. NVRTC's own give an int, which no
// overload can change, so each gets another name.
#pragma once

#include "hone-numbers.h"

#define __HONE_CLASSIFY(__f, __of_integer)                                    \
  __device__ inline bool __hone_##__f(float __x) { return ::__f(__x) != 0; }  \
  __device__ inline bool __hone_##__f(double __x) { return ::__f(__x) != 0; } \
  template <class _T, class = typename __hone_number<_T>::__whole>            \
  __device__ constexpr bool __hone_##__f(_T __x) {                            \
    return __of_integer;                                                      \
  }

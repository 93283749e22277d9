#include <array>

#include "source/std_headers/standard_headers_text.hpp"
#include "support/text.hpp"

namespace hone::standard {
namespace {

/// C++ computes in double when an argument is an integer. NVRTC finds the call ambiguous.
std::string promote_unary(std::string_view name) {
  return cat("template <class _T, class = typename __hone_number<_T>::__whole>\n",
             "__device__ inline decltype(::", name, "(0.0)) ", name, "(_T __x) { return ::", name,
             "((double)__x); }\n");
}

/// It does so for mixed arguments too, where NVRTC picks float.
std::string promote_binary(std::string_view name) {
  return cat("template <class _T, class _U, class = typename __hone_number<_T>::__real,\n",
             "          class = typename __hone_number<_U>::__real>\n__device__ inline double ",
             name, "(_T __x, _U __y) { return ::", name, "((double)__x, (double)__y); }\n");
}

std::string promote_ternary(std::string_view name) {
  return cat(
      "template <class _T, class _U, class _V, class = typename __hone_number<_T>::__real,\n",
      "class = typename __hone_number<_U>::__real, class = typename __hone_number<_V>::__real>\n",
      "__device__ inline double ", name, "(_T __x, _U __y, _V __z) { return ::", name,
      "((double)__x, (double)__y, (double)__z); }\n");
}

std::string promote_scaling(std::string_view name) {
  return cat("template <class _T, class = typename __hone_number<_T>::__whole>\n",
             "__device__ inline double ", name, "(_T __x, ", name == "scalbln" ? "long" : "int",
             " __n) { return ::", name, "((double)__x, __n); }\n");
}

constexpr std::string_view unary_math = R"(
acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb lgamma
llrint llround log log10 log1p log2 logb lrint lround nearbyint rint round sin sinh sqrt tan tanh
tgamma trunc)";

constexpr std::string_view binary_math =
    "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder";

constexpr std::array all_promotions{
    Promotion{unary_math, promote_unary}, Promotion{binary_math, promote_binary},
    Promotion{"fma", promote_ternary}, Promotion{"ldexp scalbln scalbn", promote_scaling}};

}  // namespace

const std::string_view number_traits = R"(#pragma once
template <class _T> struct __hone_number {};
template <> struct __hone_number<float> { typedef double __real; };
template <> struct __hone_number<double> { typedef double __real; };
#define __HONE_INTEGER(_T) template <> struct __hone_number<_T> { typedef double __real, __whole; };
__HONE_INTEGER(bool) __HONE_INTEGER(char) __HONE_INTEGER(signed char) __HONE_INTEGER(unsigned char)
__HONE_INTEGER(short) __HONE_INTEGER(unsigned short) __HONE_INTEGER(int) __HONE_INTEGER(unsigned)
__HONE_INTEGER(long) __HONE_INTEGER(unsigned long)
__HONE_INTEGER(long long) __HONE_INTEGER(unsigned long long)
)";

const std::string_view renamed_pow = R"(
template <class _T, class _U, class = typename __hone_number<_T>::__real,
          class = typename __hone_number<_U>::__real>
__device__ inline double __hone_pow(_T __x, _U __y) { return ::pow((double)__x, (double)__y); }
__device__ inline float __hone_pow(float __x, float __y) { return ::pow(__x, __y); }
__device__ inline double __hone_pow(double __x, double __y) { return ::pow(__x, __y); }
#define pow __hone_pow
)";

std::span<const Promotion> promotions() { return all_promotions; }

}  // namespace hone::standard

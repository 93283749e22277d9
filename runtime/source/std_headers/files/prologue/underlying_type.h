// An enumeration with no stated type and no negative value is unsigned under nvcc. NVRTC says that
// it is signed, but gives a bit-field of it the right sign. libcu++ asks through this name too.
template <class _E>
struct __hone_bit_field {
  _E __value : 8 * sizeof(_E) - 1;
};
template <class _E, class = _E>
struct __hone_is_plain {
  static constexpr bool __value = __is_convertible_to(_E, long);
};
template <class _E>
struct __hone_is_plain<_E, decltype(_E{0})> {
  static constexpr bool __value = false;
};
#pragma nv_diagnostic push
#pragma nv_diag_suppress 68, 69, 229, 186
template <class _E, class _Said,
          bool = __hone_is_plain<_E>::__value && (sizeof(_Said) >= 4) && (_Said(-1) < _Said(0))>
struct __hone_is_really_unsigned {
  static constexpr bool __value = false;
};
template <class _E, class _Said>
struct __hone_is_really_unsigned<_E, _Said, true> {
  static constexpr bool __value = (long long)__hone_bit_field<_E>{_E(-1)}.__value > 0;
  static_assert(!__value || __cplusplus >= 201703L,
                "before C++17, NVRTC cannot tell whether this enumeration is signed under nvcc");
};
#pragma nv_diagnostic pop
template <class _E, class _Said = __underlying_type(_E),
          int = __hone_is_really_unsigned<_E, _Said>::__value ? sizeof(_Said) : 0>
struct __hone_underlying {
  typedef _Said __type;
};
template <class _E, class _Said>
struct __hone_underlying<_E, _Said, 4> {
  typedef unsigned __type;
};
template <class _E, class _Said>
struct __hone_underlying<_E, _Said, 8> {
  typedef unsigned long __type;
};
template <class _E>
using __hone_underlying_type = typename __hone_underlying<_E>::__type;
#define __underlying_type(...) __hone_underlying_type<__VA_ARGS__>

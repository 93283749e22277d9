#include <array>

#include "source/std_headers/standard_headers_text.hpp"

namespace hone::standard {
namespace {

// These are not cuda::std's: its tuple has another layout than the host's, all have other mangled
// names, and each of its headers takes many times as long to compile as a small kernel.

constexpr std::string_view extremes = R"(
template <class _T> __device__ constexpr const _T& min(const _T& __a, const _T& __b) {
  return __b < __a ? __b : __a;
}
template <class _T> __device__ constexpr const _T& max(const _T& __a, const _T& __b) {
  return __a < __b ? __b : __a;
}
template <class _T, class _Less>
__device__ constexpr const _T& min(const _T& __a, const _T& __b, _Less __less) {
  return __less(__b, __a) ? __b : __a;
}
template <class _T, class _Less>
__device__ constexpr const _T& max(const _T& __a, const _T& __b, _Less __less) {
  return __less(__a, __b) ? __b : __a;
}
#if __cplusplus >= 201402L
template <class _T> __device__ constexpr _T min(initializer_list<_T> __list) {
  const _T* __best = __list.begin();
  for (const _T& __x : __list) __best = __x < *__best ? &__x : __best;
  return *__best;
}
template <class _T> __device__ constexpr _T max(initializer_list<_T> __list) {
  const _T* __best = __list.begin();
  for (const _T& __x : __list) __best = *__best < __x ? &__x : __best;
  return *__best;
}
#endif
)";

constexpr std::string_view clamp = R"(
template <class _T>
__device__ constexpr const _T& clamp(const _T& __x, const _T& __low, const _T& __high) {
  return __x < __low ? __low : __high < __x ? __high : __x;
}
)";

constexpr std::string_view swap = R"(
template <class _T> __device__ inline void swap(_T& __a, _T& __b) {
  _T __old = static_cast<_T&&>(__a);
  __a = static_cast<_T&&>(__b);
  __b = static_cast<_T&&>(__old);
}
)";

constexpr std::string_view pair = R"(
template <class _T1, class _T2> struct pair {
  typedef _T1 first_type;
  typedef _T2 second_type;
  _T1 first;
  _T2 second;
  __device__ constexpr pair() : first(), second() {}
  __device__ constexpr pair(const _T1& __a, const _T2& __b) : first(__a), second(__b) {}
  template <class _U1, class _U2>
  __device__ constexpr pair(const pair<_U1, _U2>& __p) : first(__p.first), second(__p.second) {}
};
template <class _T1, class _T2> __device__ constexpr pair<_T1, _T2> make_pair(_T1 __a, _T2 __b) {
  return pair<_T1, _T2>(__a, __b);
}
template <class _T1, class _T2>
__device__ constexpr bool operator==(const pair<_T1, _T2>& __a, const pair<_T1, _T2>& __b) {
  return __a.first == __b.first && __a.second == __b.second;
}
template <class _T1, class _T2>
__device__ constexpr bool operator<(const pair<_T1, _T2>& __a, const pair<_T1, _T2>& __b) {
  return __a.first < __b.first || (!(__b.first < __a.first) && __a.second < __b.second);
}
)";

constexpr std::string_view array = R"(
template <class _T, ::size_t _N> struct array {
  typedef _T value_type;
  typedef ::size_t size_type;
  _T _M_elems[_N];
  __device__ constexpr ::size_t size() const { return _N; }
  __device__ constexpr bool empty() const { return false; }
  __device__ constexpr _T& operator[](::size_t __i) { return _M_elems[__i]; }
  __device__ constexpr const _T& operator[](::size_t __i) const { return _M_elems[__i]; }
  __device__ constexpr _T& front() { return _M_elems[0]; }
  __device__ constexpr const _T& front() const { return _M_elems[0]; }
  __device__ constexpr _T& back() { return _M_elems[_N - 1]; }
  __device__ constexpr const _T& back() const { return _M_elems[_N - 1]; }
  __device__ constexpr _T* data() { return _M_elems; }
  __device__ constexpr const _T* data() const { return _M_elems; }
  __device__ constexpr _T* begin() { return _M_elems; }
  __device__ constexpr const _T* begin() const { return _M_elems; }
  __device__ constexpr _T* end() { return _M_elems + _N; }
  __device__ constexpr const _T* end() const { return _M_elems + _N; }
  __device__ constexpr void fill(const _T& __x) { for (_T& __e : _M_elems) __e = __x; }
};
)";

// The last element lies first, as in libstdc++, where an element of an empty class takes no room.
// The first two declarations agree with those that libcu++ makes in std.
constexpr std::string_view tuple = R"(
template <class... _Ts> struct tuple_size;
template <::size_t _I, class... _Ts> struct tuple_element;
template <::size_t _I, class _T> struct _Leaf {
  static_assert(!__is_empty(_T), "hone has no std::tuple of an empty class. Use cuda::std::tuple");
  _T _M_value;
  __device__ constexpr _Leaf() : _M_value() {}
  __device__ constexpr _Leaf(const _T& __x) : _M_value(__x) {}
};
template <::size_t _I, class... _Ts> struct _Leaves {};
template <::size_t _I, class _T, class... _Ts>
struct _Leaves<_I, _T, _Ts...> : _Leaves<_I + 1, _Ts...>, _Leaf<_I, _T> {
  _Leaves() = default;
  __device__ constexpr _Leaves(const _T& __x, const _Ts&... __xs)
      : _Leaves<_I + 1, _Ts...>(__xs...), _Leaf<_I, _T>(__x) {}
  template <class... _Us> __device__ constexpr void _M_set(const _Leaves<_I, _Us...>& __from) {
    this->_Leaf<_I, _T>::_M_value = __leaf<_I>(__from);
    if constexpr (sizeof...(_Ts) > 0) _M_set_rest(__from);
  }
  template <class _U, class... _Us>
  __device__ constexpr void _M_set_rest(const _Leaves<_I, _U, _Us...>& __from) {
    _Leaves<_I + 1, _Ts...>::_M_set(static_cast<const _Leaves<_I + 1, _Us...>&>(__from));
  }
  template <::size_t _J, class _U>
  static __device__ constexpr const _U& __leaf(const _Leaf<_J, _U>& __l) { return __l._M_value; }
};
template <class... _Ts> struct tuple : _Leaves<0, _Ts...> {
  tuple() = default;
  __device__ constexpr tuple(const _Ts&... __xs) : _Leaves<0, _Ts...>(__xs...) {}
  template <class... _Us> __device__ constexpr tuple& operator=(const tuple<_Us...>& __from) {
    this->_M_set(static_cast<const _Leaves<0, _Us...>&>(__from));
    return *this;
  }
};
template <::size_t _I, class _T> __device__ constexpr _T& get(_Leaf<_I, _T>& __l) {
  return __l._M_value;
}
template <::size_t _I, class _T> __device__ constexpr const _T& get(const _Leaf<_I, _T>& __l) {
  return __l._M_value;
}
template <::size_t _I, class _T> __device__ constexpr _T&& get(_Leaf<_I, _T>&& __l) {
  return static_cast<_T&&>(__l._M_value);
}
template <class... _Ts> struct tuple_size<tuple<_Ts...>> {
  static constexpr ::size_t value = sizeof...(_Ts);
};
template <class _T, class... _Ts> struct tuple_element<0, tuple<_T, _Ts...>> { typedef _T type; };
template <::size_t _I, class _T, class... _Ts>
struct tuple_element<_I, tuple<_T, _Ts...>> : tuple_element<_I - 1, tuple<_Ts...>> {};
template <class... _Ts> struct tuple_size<const tuple<_Ts...>> : tuple_size<tuple<_Ts...>> {};
template <::size_t _I, class... _Ts> struct tuple_element<_I, const tuple<_Ts...>> {
  typedef const typename tuple_element<_I, tuple<_Ts...>>::type type;
};
template <class... _Ts> __device__ constexpr tuple<_Ts...> make_tuple(_Ts... __xs) {
  return tuple<_Ts...>(__xs...);
}
template <class... _Ts> __device__ constexpr tuple<_Ts&...> tie(_Ts&... __xs) {
  return tuple<_Ts&...>(__xs...);
}
)";

constexpr std::array all_parts{
    Part{"min max", "algorithm", extremes},  Part{"clamp", "algorithm", clamp},
    Part{"swap", "utility algorithm", swap}, Part{"pair make_pair", "utility", pair},
    Part{"array", "array", array},           Part{"tuple make_tuple tie", "tuple", tuple},
};

// Each also stands for its forms with _t and _v.
constexpr std::string_view traits = R"(
add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference add_volatile aligned_storage
alignment_of bool_constant common_type conditional conjunction decay disjunction enable_if extent
false_type integral_constant invoke_result is_arithmetic is_array is_assignable is_base_of is_class
is_const is_constructible is_convertible is_copy_constructible is_default_constructible is_empty
is_enum is_floating_point is_function is_fundamental is_integral is_invocable is_lvalue_reference
is_pod is_pointer is_reference is_rvalue_reference is_same is_scalar is_signed is_standard_layout
is_trivial is_trivially_copyable is_trivially_destructible is_union is_unsigned is_void is_volatile
make_signed make_unsigned negation rank remove_all_extents remove_const remove_cv remove_cvref
remove_extent remove_pointer remove_reference remove_volatile true_type underlying_type void_t)";

constexpr std::array all_mappings{
    Mapping{"type_traits", traits},
    Mapping{"limits", "numeric_limits"},
    Mapping{"utility",
            "declval exchange index_sequence index_sequence_for integer_sequence "
            "make_index_sequence make_integer_sequence"},
    Mapping{"functional",
            "divides equal_to greater greater_equal less less_equal minus multiplies plus"},
};

}  // namespace

std::span<const Part> parts() { return all_parts; }

std::span<const Mapping> mappings() { return all_mappings; }

}  // namespace hone::standard

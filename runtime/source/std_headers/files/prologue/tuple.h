// The last element lies first, as in libstdc++, where an element of an empty class takes no room.
// The first two declarations agree with those that libcu++ makes in std.
namespace std {

template <class... _Ts>
struct tuple_size;
template <::size_t _I, class... _Ts>
struct tuple_element;
template <::size_t _I, class _T>
struct _Leaf {
  static_assert(!__is_empty(_T), "hone has no std::tuple of an empty class. Use cuda::std::tuple");
  _T _M_value;
  __device__ constexpr _Leaf() : _M_value() {}
  __device__ constexpr _Leaf(const _T& __x) : _M_value(__x) {}
};
template <::size_t _I, class... _Ts>
struct _Leaves {};
template <::size_t _I, class _T, class... _Ts>
struct _Leaves<_I, _T, _Ts...> : _Leaves<_I + 1, _Ts...>, _Leaf<_I, _T> {
  _Leaves() = default;
  __device__ constexpr _Leaves(const _T& __x, const _Ts&... __xs)
      : _Leaves<_I + 1, _Ts...>(__xs...), _Leaf<_I, _T>(__x) {}
  template <class... _Us>
  __device__ constexpr void _M_set(const _Leaves<_I, _Us...>& __from) {
    this->_Leaf<_I, _T>::_M_value = __leaf<_I>(__from);
    if constexpr (sizeof...(_Ts) > 0)
      _M_set_rest(__from);
  }
  template <class _U, class... _Us>
  __device__ constexpr void _M_set_rest(const _Leaves<_I, _U, _Us...>& __from) {
    _Leaves<_I + 1, _Ts...>::_M_set(static_cast<const _Leaves<_I + 1, _Us...>&>(__from));
  }
  template <::size_t _J, class _U>
  static __device__ constexpr const _U& __leaf(const _Leaf<_J, _U>& __l) {
    return __l._M_value;
  }
};
template <class... _Ts>
struct tuple : _Leaves<0, _Ts...> {
  tuple() = default;
  __device__ constexpr tuple(const _Ts&... __xs) : _Leaves<0, _Ts...>(__xs...) {}
  template <class... _Us>
  __device__ constexpr tuple& operator=(const tuple<_Us...>& __from) {
    this->_M_set(static_cast<const _Leaves<0, _Us...>&>(__from));
    return *this;
  }
};
template <::size_t _I, class _T>
__device__ constexpr _T& get(_Leaf<_I, _T>& __l) {
  return __l._M_value;
}
template <::size_t _I, class _T>
__device__ constexpr const _T& get(const _Leaf<_I, _T>& __l) {
  return __l._M_value;
}
template <::size_t _I, class _T>
__device__ constexpr _T&& get(_Leaf<_I, _T>&& __l) {
  return static_cast<_T&&>(__l._M_value);
}
template <class... _Ts>
struct tuple_size<tuple<_Ts...>> {
  static constexpr ::size_t value = sizeof...(_Ts);
};
template <class _T, class... _Ts>
struct tuple_element<0, tuple<_T, _Ts...>> {
  typedef _T type;
};
template <::size_t _I, class _T, class... _Ts>
struct tuple_element<_I, tuple<_T, _Ts...>> : tuple_element<_I - 1, tuple<_Ts...>> {};
template <class... _Ts>
struct tuple_size<const tuple<_Ts...>> : tuple_size<tuple<_Ts...>> {};
template <::size_t _I, class... _Ts>
struct tuple_element<_I, const tuple<_Ts...>> {
  typedef const typename tuple_element<_I, tuple<_Ts...>>::type type;
};
template <class... _Ts>
__device__ constexpr tuple<_Ts...> make_tuple(_Ts... __xs) {
  return tuple<_Ts...>(__xs...);
}
template <class... _Ts>
__device__ constexpr tuple<_Ts&...> tie(_Ts&... __xs) {
  return tuple<_Ts&...>(__xs...);
}

}  // namespace std

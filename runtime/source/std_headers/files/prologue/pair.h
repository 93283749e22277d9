namespace std {

template <class _T1, class _T2>
struct pair {
  typedef _T1 first_type;
  typedef _T2 second_type;
  _T1 first;
  _T2 second;
  __device__ constexpr pair() : first(), second() {}
  __device__ constexpr pair(const _T1& __a, const _T2& __b) : first(__a), second(__b) {}
  template <class _U1, class _U2>
  __device__ constexpr pair(const pair<_U1, _U2>& __p) : first(__p.first), second(__p.second) {}
};
template <class _T1, class _T2>
__device__ constexpr pair<_T1, _T2> make_pair(_T1 __a, _T2 __b) {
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

}  // namespace std

namespace std {

template <class _T>
__device__ constexpr const _T& min(const _T& __a, const _T& __b) {
  return __b < __a ? __b : __a;
}
template <class _T>
__device__ constexpr const _T& max(const _T& __a, const _T& __b) {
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
template <class _T>
__device__ constexpr _T min(initializer_list<_T> __list) {
  const _T* __best = __list.begin();
  for (const _T& __x : __list)
    __best = __x < *__best ? &__x : __best;
  return *__best;
}
template <class _T>
__device__ constexpr _T max(initializer_list<_T> __list) {
  const _T* __best = __list.begin();
  for (const _T& __x : __list)
    __best = *__best < __x ? &__x : __best;
  return *__best;
}
#endif

}  // namespace std

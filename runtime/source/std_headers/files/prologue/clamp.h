namespace std {

template <class _T>
__device__ constexpr const _T& clamp(const _T& __x, const _T& __low, const _T& __high) {
  return __x < __low ? __low : __high < __x ? __high : __x;
}

}  // namespace std

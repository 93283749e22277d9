namespace std {

template <class _T>
__device__ inline void swap(_T& __a, _T& __b) {
  _T __old = static_cast<_T&&>(__a);
  __a = static_cast<_T&&>(__b);
  __b = static_cast<_T&&>(__old);
}

}  // namespace std

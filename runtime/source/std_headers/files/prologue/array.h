namespace std {

template <class _T, ::size_t _N>
struct array {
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
  __device__ constexpr void fill(const _T& __x) {
    for (_T& __e : _M_elems)
      __e = __x;
  }
};

}  // namespace std

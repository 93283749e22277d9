// A number to make, copy and take apart. Its arithmetic and conversions are declared so that no
// other overload takes their place, but a kernel that reaches one is left to nvcc.
namespace std {

#define __HONE_REFUSED(...)                                                                   \
  template <class _T>                                                                         \
  __device__ __VA_ARGS__ {                                                                    \
    static_assert(sizeof(_T) == 0, "hone cannot compute with std::complex. Use cuda::std's"); \
  }

template <class _Real>
class complex {
  _Real _M_real, _M_imag;

 public:
  typedef _Real value_type;
  __device__ constexpr complex(_Real __x = _Real(), _Real __y = _Real())
      : _M_real(__x), _M_imag(__y) {}
  __device__ constexpr _Real real() const { return _M_real; }
  __device__ constexpr _Real imag() const { return _M_imag; }
  __HONE_REFUSED(complex(const complex<_T>&))
  __HONE_REFUSED(complex& operator=(const _T&))
  __HONE_REFUSED(complex& operator+=(const _T&))
  __HONE_REFUSED(complex& operator-=(const _T&))
  __HONE_REFUSED(complex& operator*=(const _T&))
  __HONE_REFUSED(complex& operator/=(const _T&))
};

template <class _T>
__device__ constexpr _T real(const complex<_T>& __z) {
  return __z.real();
}
template <class _T>
__device__ constexpr _T imag(const complex<_T>& __z) {
  return __z.imag();
}

#define __HONE_OPERATOR(_Result, __op)                                          \
  __HONE_REFUSED(_Result operator __op(const complex<_T>&, const complex<_T>&)) \
  __HONE_REFUSED(_Result operator __op(const complex<_T>&, const _T&))          \
  __HONE_REFUSED(_Result operator __op(const _T&, const complex<_T>&))
__HONE_OPERATOR(complex<_T>, +)
__HONE_OPERATOR(complex<_T>, -)
__HONE_OPERATOR(complex<_T>, *)
__HONE_OPERATOR(complex<_T>, /)
__HONE_OPERATOR(bool, ==)
__HONE_OPERATOR(bool, !=)
__HONE_REFUSED(complex<_T> operator+(const complex<_T>&))
__HONE_REFUSED(complex<_T> operator-(const complex<_T>&))
__HONE_REFUSED(complex<_T> conj(const complex<_T>&))
__HONE_REFUSED(_T norm(const complex<_T>&))

}  // namespace std

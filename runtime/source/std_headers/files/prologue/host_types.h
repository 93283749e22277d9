// Types that a library's declarations mention, and that no kernel can make or use.
namespace std {

template <class>
class allocator;
template <class>
struct char_traits;

// It is abstract so that its size, which is not the host's, shapes no other type.
template <class, class>
class basic_ostream {
  __device__ virtual void _M_abstract() = 0;

 public:
  __device__ basic_ostream& operator<<(int);
  __device__ basic_ostream& operator<<(unsigned);
  __device__ basic_ostream& operator<<(long);
  __device__ basic_ostream& operator<<(unsigned long);
  __device__ basic_ostream& operator<<(long long);
  __device__ basic_ostream& operator<<(unsigned long long);
  __device__ basic_ostream& operator<<(float);
  __device__ basic_ostream& operator<<(double);
  __device__ basic_ostream& operator<<(const void*);
};
typedef basic_ostream<char, char_traits<char>> ostream;

// A class may hold one, so it has the name and the layout that it has in libstdc++.
#if !defined(_GLIBCXX_USE_CXX11_ABI) || _GLIBCXX_USE_CXX11_ABI
inline namespace __cxx11 {
template <class _Char, class, class>
class basic_string {
  _Char* _M_text;
  ::size_t _M_size;
  union {
    _Char _M_short[16];
    ::size_t _M_room;
  };

 public:
  __device__ basic_string();
  __device__ basic_string(const _Char*);
  __device__ basic_string(const basic_string&);
  __device__ basic_string& operator=(const basic_string&);
  __device__ ~basic_string();
};
typedef basic_string<char, char_traits<char>, allocator<char>> string;
}  // namespace __cxx11
#endif

}  // namespace std

// A template of its own, so that a source can specialize it.
#include <cuda/std/limits>

namespace std {

using ::cuda::std::denorm_absent;
using ::cuda::std::denorm_indeterminate;
using ::cuda::std::denorm_present;
using ::cuda::std::float_denorm_style;
using ::cuda::std::float_round_style;
using ::cuda::std::round_indeterminate;
using ::cuda::std::round_to_nearest;
using ::cuda::std::round_toward_infinity;
using ::cuda::std::round_toward_neg_infinity;
using ::cuda::std::round_toward_zero;

template <class _T>
struct numeric_limits : ::cuda::std::numeric_limits<_T> {};
template <class _T>
struct numeric_limits<const _T> : numeric_limits<_T> {};
template <class _T>
struct numeric_limits<volatile _T> : numeric_limits<_T> {};
template <class _T>
struct numeric_limits<const volatile _T> : numeric_limits<_T> {};

// Only what does not depend on its width, which the host and the GPU disagree on.
template <>
struct numeric_limits<long double> {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false;
};

}  // namespace std

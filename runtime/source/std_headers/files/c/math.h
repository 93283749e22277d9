typedef float float_t;
typedef double double_t;

#define INFINITY ((float)__INFINITY__)
#define NAN ((float)__NAN__)
#define HUGE_VALF ((float)__INFINITY__)
#define HUGE_VAL ((double)__INFINITY__)
#define MAXFLOAT 3.40282346638528859812e+38F
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

namespace std {
using ::abs;
using ::acosf;
using ::asinf;
using ::atan2f;
using ::atanf;
using ::cbrtf;
using ::ceilf;
using ::copysignf;
using ::cosf;
using ::coshf;
using ::erfcf;
using ::erff;
using ::exp2f;
using ::expf;
using ::expm1f;
using ::fabsf;
using ::floorf;
using ::fmaf;
using ::fmaxf;
using ::fminf;
using ::fmodf;
using ::frexp;
using ::hypotf;
using ::ldexpf;
using ::log10f;
using ::log1pf;
using ::log2f;
using ::logf;
using ::modf;
using ::nan;
using ::nanf;
using ::powf;
using ::remquo;
using ::rintf;
using ::roundf;
using ::sinf;
using ::sinhf;
using ::sqrtf;
using ::tanf;
using ::tanhf;
using ::truncf;
}  // namespace std

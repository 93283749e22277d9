#include <array>

#include "source/std_headers/standard_headers_text.hpp"

namespace hone::standard {
namespace {

constexpr std::string_view integer_types = R"(
int8_t signed char
uint8_t unsigned char
int16_t short
uint16_t unsigned short
int32_t int
uint32_t unsigned int
int64_t long
uint64_t unsigned long
int_least8_t signed char
uint_least8_t unsigned char
int_least16_t short
uint_least16_t unsigned short
int_least32_t int
uint_least32_t unsigned int
int_least64_t long
uint_least64_t unsigned long
int_fast8_t signed char
uint_fast8_t unsigned char
int_fast16_t long
uint_fast16_t unsigned long
int_fast32_t long
uint_fast32_t unsigned long
int_fast64_t long
uint_fast64_t unsigned long
intptr_t long
uintptr_t unsigned long
intmax_t long
uintmax_t unsigned long)";

constexpr std::string_view integer_macros = R"(
INT8_MIN (-128)
INT8_MAX 127
UINT8_MAX 255
INT16_MIN (-32767 - 1)
INT16_MAX 32767
UINT16_MAX 65535
INT32_MIN (-2147483647 - 1)
INT32_MAX 2147483647
UINT32_MAX 4294967295U
INT64_MIN (-9223372036854775807L - 1)
INT64_MAX 9223372036854775807L
UINT64_MAX 18446744073709551615UL
INT_LEAST8_MIN (-128)
INT_LEAST8_MAX 127
UINT_LEAST8_MAX 255
INT_LEAST16_MIN (-32767 - 1)
INT_LEAST16_MAX 32767
UINT_LEAST16_MAX 65535
INT_LEAST32_MIN (-2147483647 - 1)
INT_LEAST32_MAX 2147483647
UINT_LEAST32_MAX 4294967295U
INT_LEAST64_MIN (-9223372036854775807L - 1)
INT_LEAST64_MAX 9223372036854775807L
UINT_LEAST64_MAX 18446744073709551615UL
INT_FAST8_MIN (-128)
INT_FAST8_MAX 127
UINT_FAST8_MAX 255
INT_FAST16_MIN (-9223372036854775807L - 1)
INT_FAST16_MAX 9223372036854775807L
UINT_FAST16_MAX 18446744073709551615UL
INT_FAST32_MIN (-9223372036854775807L - 1)
INT_FAST32_MAX 9223372036854775807L
UINT_FAST32_MAX 18446744073709551615UL
INT_FAST64_MIN (-9223372036854775807L - 1)
INT_FAST64_MAX 9223372036854775807L
UINT_FAST64_MAX 18446744073709551615UL
INTPTR_MIN (-9223372036854775807L - 1)
INTPTR_MAX 9223372036854775807L
UINTPTR_MAX 18446744073709551615UL
INTMAX_MIN (-9223372036854775807L - 1)
INTMAX_MAX 9223372036854775807L
UINTMAX_MAX 18446744073709551615UL
PTRDIFF_MIN (-9223372036854775807L - 1)
PTRDIFF_MAX 9223372036854775807L
SIZE_MAX 18446744073709551615UL
INT8_C(c) c
INT16_C(c) c
INT32_C(c) c
INT64_C(c) c##L
INTMAX_C(c) c##L
UINT8_C(c) c
UINT16_C(c) c
UINT32_C(c) c##U
UINT64_C(c) c##UL
UINTMAX_C(c) c##UL
PRId32 "d"
PRIu32 "u"
PRIx32 "x"
PRId64 "ld"
PRIu64 "lu"
PRIx64 "lx"
)";

constexpr std::string_view limit_macros = R"(
CHAR_BIT 8
SCHAR_MIN (-128)
SCHAR_MAX 127
UCHAR_MAX 255
CHAR_MIN ('\xff' > 0 ? 0 : -128)
CHAR_MAX ('\xff' > 0 ? 255 : 127)
SHRT_MIN (-32767 - 1)
SHRT_MAX 32767
USHRT_MAX 65535
INT_MIN (-2147483647 - 1)
INT_MAX 2147483647
UINT_MAX 4294967295U
LONG_MIN (-9223372036854775807L - 1)
LONG_MAX 9223372036854775807L
ULONG_MAX 18446744073709551615UL
LLONG_MIN (-9223372036854775807LL - 1)
LLONG_MAX 9223372036854775807LL
ULLONG_MAX 18446744073709551615ULL
)";

constexpr std::string_view float_macros = R"(
FLT_RADIX 2
FLT_MANT_DIG 24
FLT_DIG 6
FLT_MIN_EXP (-125)
FLT_MAX_EXP 128
FLT_MIN_10_EXP (-37)
FLT_MAX_10_EXP 38
FLT_MIN 1.17549435082228750797e-38F
FLT_MAX 3.40282346638528859812e+38F
FLT_EPSILON 1.1920928955078125e-7F
FLT_TRUE_MIN 1.40129846432481707092e-45F
DBL_MANT_DIG 53
DBL_DIG 15
DBL_MIN_EXP (-1021)
DBL_MAX_EXP 1024
DBL_MIN_10_EXP (-307)
DBL_MAX_10_EXP 308
DBL_MIN 2.22507385850720138309e-308
DBL_MAX 1.79769313486231570815e+308
DBL_EPSILON 2.22044604925031308085e-16
DBL_TRUE_MIN 4.94065645841246544177e-324
)";

constexpr std::string_view math_macros = R"(
INFINITY ((float)__INFINITY__)
NAN ((float)__NAN__)
HUGE_VALF ((float)__INFINITY__)
HUGE_VAL ((double)__INFINITY__)
MAXFLOAT 3.40282346638528859812e+38F
M_E 2.7182818284590452354
M_LOG2E 1.4426950408889634074
M_LOG10E 0.43429448190325182765
M_LN2 0.69314718055994530942
M_LN10 2.30258509299404568402
M_PI 3.14159265358979323846
M_PI_2 1.57079632679489661923
M_PI_4 0.78539816339744830962
M_1_PI 0.31830988618379067154
M_2_PI 0.63661977236758134308
M_2_SQRTPI 1.12837916709551257390
M_SQRT2 1.41421356237309504880
M_SQRT1_2 0.70710678118654752440
)";

constexpr std::string_view math_builtins = R"(
abs frexp modf remquo nan nanf isnan isinf isfinite signbit acosf asinf
atanf atan2f cbrtf ceilf copysignf cosf coshf erff erfcf expf exp2f expm1f fabsf floorf fmaf fmaxf
fminf fmodf hypotf ldexpf logf log10f log1pf log2f powf rintf roundf sinf sinhf sqrtf tanf tanhf
truncf)";

constexpr std::string_view system_types = R"(
uint unsigned int
ushort unsigned short
ulong unsigned long
u_char unsigned char
u_short unsigned short
u_int unsigned int
u_long unsigned long
u_int8_t unsigned char
u_int16_t unsigned short
u_int32_t unsigned int
u_int64_t unsigned long
ssize_t long
off_t long)";

// Those of <stdint.h> come first.
constexpr std::array headers{
    CHeader{"stdint.h cstdint inttypes.h cinttypes", false, integer_types, integer_macros, ""},
    CHeader{"float.h cfloat", false, "", float_macros, ""},
    CHeader{"limits.h climits", true, "", limit_macros, ""},
    CHeader{"math.h cmath", true, "float_t float\ndouble_t double", math_macros, math_builtins},
    CHeader{"stddef.h cstddef", true, "nullptr_t decltype(nullptr)",
            "offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))",
            "size_t ptrdiff_t"},
    CHeader{"stdio.h cstdio", false, "FILE struct _IO_FILE", "EOF (-1)", "printf"},
    CHeader{"stdlib.h cstdlib", true, "", "RAND_MAX 2147483647\nEXIT_SUCCESS 0\nEXIT_FAILURE 1",
            "malloc free labs llabs"},
    CHeader{"string.h cstring", true, "", "", "memcpy memset"},
    CHeader{"sys/types.h", true, system_types, "", ""},
    CHeader{"time.h ctime", true, "time_t long", "CLOCKS_PER_SEC 1000000L", "clock clock_t"},
};

}  // namespace

std::span<const CHeader> c_headers() { return headers; }

}  // namespace hone::standard

#include <array>

#include "source/std_headers/catalogue.hpp"

namespace hone::standard {
namespace {

// These are not cuda::std's: its tuple has another layout than the host's, all have other mangled
// names, and each of its headers takes many times as long to compile as a small kernel.
constexpr std::array all_parts{
    Part{"min max", "algorithm", "prologue/min_max.h"},
    Part{"clamp", "algorithm", "prologue/clamp.h"},
    Part{"swap", "utility algorithm", "prologue/swap.h"},
    Part{"pair make_pair", "utility", "prologue/pair.h"},
    Part{"array", "array", "prologue/array.h"},
    Part{"numeric_limits float_round_style float_denorm_style", "limits", "prologue/limits.h"},
    Part{"allocator string ostream", "memory string iosfwd iostream", "prologue/host_types.h"},
    Part{"complex", "complex", "prologue/complex.h"},
    Part{"tuple make_tuple tie", "tuple", "prologue/tuple.h"},
};

// Each also stands for its forms with _t and _v.
constexpr std::string_view traits = R"(
add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference add_volatile aligned_storage
alignment_of bool_constant common_type conditional conjunction decay disjunction enable_if extent
false_type integral_constant invoke_result is_arithmetic is_array is_assignable is_base_of is_class
is_const is_constructible is_convertible is_copy_constructible is_default_constructible is_empty
is_enum is_floating_point is_function is_fundamental is_integral is_invocable is_lvalue_reference
is_nothrow_move_assignable is_nothrow_move_constructible
is_pod is_pointer is_reference is_rvalue_reference is_same is_scalar is_signed is_standard_layout
is_trivial is_trivially_copyable is_trivially_destructible is_union is_unsigned is_void is_volatile
make_signed make_unsigned negation rank remove_all_extents remove_const remove_cv remove_cvref
remove_extent remove_pointer remove_reference remove_volatile true_type underlying_type void_t)";

constexpr std::array all_mappings{
    Mapping{"type_traits", traits},
    Mapping{"utility",
            "declval exchange index_sequence index_sequence_for integer_sequence "
            "make_index_sequence make_integer_sequence"},
    Mapping{"functional",
            "divides equal_to greater greater_equal less less_equal logical_and logical_not "
            "logical_or minus multiplies negate not_equal_to plus"},
};

constexpr std::string_view unary_math = R"(
acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb lgamma
llrint llround log log10 log1p log2 logb lrint lround nearbyint rint round sin sinh sqrt tan tanh
tgamma trunc)";

constexpr std::array all_promotions{
    Promotion{unary_math, "__HONE_UNARY"},
    Promotion{"atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder", "__HONE_BINARY"},
    Promotion{"fma", "__HONE_TERNARY"},
    Promotion{"ldexp scalbn", "__HONE_INT_SCALING"},
    Promotion{"scalbln", "__HONE_LONG_SCALING"},
};

constexpr std::array all_runtime_functions{
    RuntimeFunction{"cudaGraphSetConditional", "prologue/graph_conditional.h"},
    RuntimeFunction{"cudaGridDependencySynchronize", "prologue/grid_dependency.h"},
    RuntimeFunction{"cudaTriggerProgrammaticLaunchCompletion", "prologue/launch_completion.h"},
    RuntimeFunction{"fmaxl", "prologue/long_double.h"},
    RuntimeFunction{"fminl", "prologue/long_double.h"},
};

}  // namespace

std::span<const Part> parts() { return all_parts; }

std::span<const Mapping> mappings() { return all_mappings; }

std::span<const Promotion> promotions() { return all_promotions; }

std::span<const RuntimeFunction> runtime_functions() { return all_runtime_functions; }

}  // namespace hone::standard

#include "compile/wrapper.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// The user's macros are still defined here, so every name starts with hone_.
constexpr const char* type_helpers = R"(
template <class... hone_A> struct hone_list {};
template <class... hone_A> __device__ hone_list<hone_A...> hone_parameters(void (*)(hone_A...));
template <int hone_i, class hone_L> struct hone_at;
template <class hone_H, class... hone_A> struct hone_at<0, hone_list<hone_H, hone_A...>> {
  using hone_type = hone_H;
};
template <int hone_i, class hone_H, class... hone_A>
struct hone_at<hone_i, hone_list<hone_H, hone_A...>> : hone_at<hone_i - 1, hone_list<hone_A...>> {};
)";
constexpr const char* fold_helper = R"(
template <class hone_T> __device__ __forceinline__ void hone_fold(hone_T& hone_to, unsigned long long hone_bits) {
  memcpy(&hone_to, &hone_bits, sizeof hone_to);
}
)";

std::string bare_name(std::string_view kernel) {
  kernel.remove_prefix(kernel.starts_with('(') ? kernel.rfind(')') + 1 : 0);
  kernel = trim(kernel.substr(0, kernel.find('<')));
  kernel = trim(kernel.substr(kernel.find_last_of(":&") + 1));
  return std::string(kernel.empty() ? "kernel" : kernel);
}

std::string bounds(const Wrapper& wrapper) {
  if (wrapper.max_threads != 0) {
    return cat("__attribute__((launch_bounds(", wrapper.max_threads,
               wrapper.min_blocks != 0 ? cat(", ", wrapper.min_blocks) : "", "))) ");
  }
  return wrapper.max_registers != 0 ? cat("__attribute__((maxnreg(", wrapper.max_registers, "))) ")
                                    : "";
}

}  // namespace

const char* wrapper_prologue() {
  return "#undef __global__\n#define __global__ __device__ __forceinline__\n"
         "#undef __launch_bounds__\n#define __launch_bounds__(...)\n"
         "#undef __maxnreg__\n#define __maxnreg__(...)\n";
}

std::string declare_parameter_types(const std::string& kernel) {
  return cat(type_helpers, "using hone_types = decltype(hone_parameters(", kernel, "));\n");
}

std::string parameter_type(std::size_t position) {
  return cat("hone_at<", position, ", hone_types>::hone_type");
}

std::string wrapper_name(const std::string& kernel) { return "hone_tuned::" + bare_name(kernel); }

std::string wrapper_kernel(const std::string& kernel, const Wrapper& wrapper) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (Position i = 0; i < wrapper.parameters; ++i) {
    arguments.push_back(cat("hone_", i));
    const bool is_restricted = std::ranges::count(wrapper.restricted, i) != 0;
    parameters.push_back(
        cat(parameter_type(i), ' ', is_restricted ? "__restrict__ " : "", arguments.back()));
  }
  std::string body = wrapper.spills_to_shared
                         ? "  asm volatile(\".pragma \\\"enable_smem_spilling\\\";\");\n"
                         : "";
  for (const Fold& fold : wrapper.folds) {
    body += cat("  hone_fold(hone_", fold.position, ", ", fold.bits, "ull);\n");
  }
  for (const Position i : wrapper.aligned) {
    body += cat("  hone_", i, " = (", parameter_type(i),
                ")__builtin_assume_aligned((const void*)hone_", i, ", ", assumed_alignment, ");\n");
  }
  // The call is made out here, where the wrapper's name does not hide the kernel's.
  return cat(
      declare_parameter_types(kernel), fold_helper,
      "template <class... hone_A> __device__ __forceinline__ void hone_call(hone_A&... hone_a) { (",
      kernel, ")(hone_a...); }\n", "namespace hone_tuned {\n__attribute__((global)) void ",
      bounds(wrapper), bare_name(kernel), '(', join(parameters, ", "), ") {\n", body,
      "  hone_call(", join(arguments, ", "), ");\n}\n}\n");
}

void check_wrappable(const Source& source) {
  for (const SourceFile& file : source.files) {
    for (const char* attribute : {"__grid_constant__", "__cluster_dims__", "__block_size__"}) {
      if (contains(file.text, attribute) && contains(blank_comments(file.text), attribute)) {
        throw CompileError(cat(file.path, " uses ", attribute, ", which only a kernel can have"));
      }
    }
  }
}

}  // namespace hone

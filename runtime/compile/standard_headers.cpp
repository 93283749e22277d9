#include "compile/standard_headers.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "compile/lexing.hpp"
#include "compile/standard_headers_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Names = std::set<std::string, std::less<>>;

/// Every stand-in includes this. It holds what would change a source that needs no stand-in.
constexpr const char* include_common = "#include \"hone-common\"\n";

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase(lines, "");
  return lines;
}

std::vector<std::string_view> names_in(std::string_view list) {
  std::vector<std::string_view> names;
  for (const std::string_view line : lines_of(list)) {
    std::ranges::copy(split(line, ' '), std::back_inserter(names));
  }
  return names;
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

/// What the user's files say, whether or not the preprocessor would keep it.
struct Mentions {
  Names words;
  Names in_std;   ///< after std::, but not cuda::std::
  Names defined;  ///< by #define, typedef or an alias
  Names headers;
  bool opens_std = false;

  void read(std::string_view clean) {
    for (const std::string_view line : split(clean, '\n')) {
      if (const std::string_view name = directive(line, "include").value_or(""); name.size() > 2) {
        headers.emplace(name.substr(1, name.find_first_of(">\"", 1) - 1));
      } else {
        read_words(line);
      }
    }
  }

  void read_words(std::string_view line) {
    std::string_view last;
    std::string_view before_last;
    bool in_typedef = false;
    for (std::size_t at = 0; at < line.size();) {
      const std::string_view word = first_word(line.substr(at));
      at += std::max<std::size_t>(word.size(), 1);
      if (word.empty()) {
        continue;
      }
      const std::string_view rest = line.substr(at, 8);
      words.emplace(word);
      if (last == "std" && before_last != "cuda") {
        in_std.emplace(word);
      }
      if (last == "define" || last == "using" || (in_typedef && trim(rest).starts_with(';'))) {
        defined.emplace(word);
      }
      in_typedef = in_typedef || word == "typedef";
      opens_std = opens_std || (word == "std" && last == "namespace" && before_last == "using");
      before_last = std::exchange(last, word);
    }
  }

  [[nodiscard]] bool includes_any(std::string_view list) const {
    return std::ranges::any_of(names_in(list), [&](auto name) { return headers.contains(name); });
  }

  /// Whether it may use std's `name`, which one of `homes` declares.
  [[nodiscard]] bool uses(std::string_view name, std::string_view homes) const {
    return in_std.contains(name) || (opens_std && words.contains(name) && includes_any(homes));
  }
};

std::string declare_type(std::string_view line) {
  const std::string_view name = first_word(line);
  return cat("typedef", line.substr(name.size()), ' ', name, ";\n");
}

std::string define_macro(std::string_view line) {
  return cat("#ifndef ", first_word(line), "\n#define ", line, "\n#endif\n");
}

std::string export_to_std(std::string_view name) {
  return cat("namespace std { using ::", name, "; }\n");
}

/// Under NVRTC libcu++ makes int64_t a long long, in the global namespace too. Its types are
/// renamed away, and the host's take their place. The "./" leads to the real header.
std::string wrap_cuda_stdint() {
  const standard::CHeader& stdint = standard::c_headers().front();
  std::string before = "#pragma once\n";
  std::string after;
  std::string exports;
  for (const std::string_view line : lines_of(stdint.types)) {
    const std::string_view name = first_word(line);
    before += cat("#define ", name, " __hone_", name, '\n');
    after += cat("#undef ", name, '\n', declare_type(line));
    exports += cat("using ::", name, ";\n");
  }
  for (const std::string_view line : lines_of(stdint.macros)) {
    before += cat("#undef ", first_word(line), '\n');
    after += cat("#undef ", first_word(line), "\n#define ", line, '\n');
  }
  return cat(before, "#include <cuda/std/./cstdint>\n", after,
             "#ifdef _CCCL_BEGIN_NAMESPACE_CUDA_STD\n_CCCL_BEGIN_NAMESPACE_CUDA_STD\n", exports,
             "_CCCL_END_NAMESPACE_CUDA_STD\n#else\n_LIBCUDACXX_BEGIN_NAMESPACE_STD\n", exports,
             "_LIBCUDACXX_END_NAMESPACE_STD\n#endif\n");
}

/// libcu++ spells the same values in other ways, and each would get a warning.
std::string wrap_cuda_macros(std::string_view name, std::string_view macros) {
  std::string before = "#pragma once\n";
  std::string after;
  for (const std::string_view line : lines_of(macros)) {
    before += cat("#undef ", first_word(line), '\n');
    after += define_macro(line);
  }
  return cat(before, "#include <cuda/std/./", name, ">\n", after);
}

constexpr std::string_view number_traits = R"(#pragma once
template <class _T> struct __hone_number {};
template <> struct __hone_number<float> { typedef double __real; };
template <> struct __hone_number<double> { typedef double __real; };
#define __HONE_INTEGER(_T) template <> struct __hone_number<_T> { typedef double __real, __whole; };
__HONE_INTEGER(bool) __HONE_INTEGER(char) __HONE_INTEGER(signed char) __HONE_INTEGER(unsigned char)
__HONE_INTEGER(short) __HONE_INTEGER(unsigned short) __HONE_INTEGER(int) __HONE_INTEGER(unsigned)
__HONE_INTEGER(long) __HONE_INTEGER(unsigned long)
__HONE_INTEGER(long long) __HONE_INTEGER(unsigned long long)
)";

/// C++ computes in double when an argument is an integer. NVRTC finds the call ambiguous.
std::string promote_unary(std::string_view name) {
  return cat("template <class _T, class = typename __hone_number<_T>::__whole>\n",
             "__device__ inline decltype(::", name, "(0.0)) ", name, "(_T __x) { return ::", name,
             "((double)__x); }\n");
}

/// It does so for mixed arguments too, where NVRTC picks float. Its pow(float, int) would beat any
/// template, so pow gets another name.
std::string promote_binary(std::string_view name) {
  const bool is_pow = name == "pow";
  const std::string_view renamed = is_pow ? "__hone_pow" : name;
  return cat("template <class _T, class _U, class = typename __hone_number<_T>::__real,\n",
             "          class = typename __hone_number<_U>::__real>\n__device__ inline double ",
             renamed, "(_T __x, _U __y) { return ::", name, "((double)__x, (double)__y); }\n",
             is_pow ? "__device__ inline float __hone_pow(float __x, float __y) {\n"
                      "  return ::pow(__x, __y);\n}\n"
                      "__device__ inline double __hone_pow(double __x, double __y) {\n"
                      "  return ::pow(__x, __y);\n}\n#define pow __hone_pow\n"
                    : "");
}

constexpr std::string_view assert_header = R"(#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __func__, 1))
#endif
)";

/// The toolkit's cuda.h. NVRTC refuses to see a host function declared, so the driver's are marked
/// __device__. A call of one fails to link.
std::string driver_header(const std::vector<std::string>& include_dirs) {
  constexpr std::string_view marker = "#define CUDAAPI\n";
  for (const std::string& directory : include_dirs) {
    std::string text = read_file(directory + "/cuda.h").value_or("");
    if (const std::size_t at = text.find(marker); at != std::string::npos) {
      return text.insert(at + marker.size() - 1, " __device__");
    }
  }
  return "#error cuda.h is not among the headers of NVRTC's toolkit\n";
}

/// These headers declare a uint64_t of their own if they see that the compiler is NVRTC.
std::string wrap_as_for_nvcc(std::string_view name) {
  return cat("#pragma once\n#include <nv/target>\n#undef __CUDACC_RTC__\n#include <./", name,
             ">\n#define __CUDACC_RTC__ 1\n");
}

constexpr std::string_view cub_headers = R"(
block/block_adjacent_difference block/block_discontinuity block/block_exchange
block/block_histogram block/block_load block/block_merge_sort block/block_radix_rank
block/block_radix_sort block/block_reduce block/block_scan block/block_shuffle block/block_store
thread/thread_load thread/thread_operators thread/thread_reduce thread/thread_store
warp/warp_exchange warp/warp_load warp/warp_merge_sort warp/warp_reduce warp/warp_scan
warp/warp_store util_ptx util_type)";

/// NVRTC can compile none of these, and most files include them for the host.
constexpr std::string_view thrust_headers = R"(
binary_search copy count device_free device_malloc device_ptr device_vector execution_policy
extrema fill for_each gather generate host_vector inner_product reduce remove scan scatter
sequence sort transform transform_reduce unique)";

class Supplier {
 public:
  explicit Supplier(const Source& source) {
    for (const SourceFile& file : source.files) {
      said_.read(blank_comments(file.text));
    }
  }

  StandardHeaders run(const std::vector<std::string>& include_dirs) && {
    for (const std::string_view name : names_in(standard::empty_headers)) {
      add_header(name, "");
    }
    for (const standard::CHeader& header : standard::c_headers()) {
      add_c_header(header);
    }
    add_header("assert.h", assert_header);
    add_header("cassert", assert_header);
    add_toolkit_headers(include_dirs);
    add_math();
    add_cxx_names();
    add_device_runtime();
    const bool names_a_stand_in = std::ranges::any_of(
        said_.headers, [&](const std::string& name) { return made_.headers.contains(name); });
    if (names_a_stand_in || declares_integers_) {
      made_.headers["cuda/std/cstdint"] = wrap_cuda_stdint();
      for (const char* name : {"cuda_awbarrier_helpers.h", "cuda_pipeline_helpers.h"}) {
        made_.headers[name] = wrap_as_for_nvcc(name);
      }
    }
    for (const standard::CHeader& header : standard::c_headers()) {
      const std::string_view name = names_in(header.names).back();
      if ((name == "climits" || name == "cfloat") &&
          (names_a_stand_in || !made_.prologue.empty())) {
        made_.headers[cat("cuda/std/", name)] = wrap_cuda_macros(name, header.macros);
      }
    }
    if (include_dirs.empty()) {  // NVRTC has the device's part of these built in
      for (const char* name :
           {"cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h"}) {
        made_.headers[name] = include_common;
      }
    }
    made_.headers["hone-numbers"] = number_traits;
    made_.headers["hone-common"] = cat("#pragma once\nextern \"C++\" {\n", common_, "}\n");
    return std::move(made_);
  }

 private:
  void add_header(std::string_view name, std::string_view text) {
    made_.headers[std::string(name)] = cat(include_common, text);
  }

  void add_c_header(const standard::CHeader& header) {
    std::string text = "#pragma once\n";
    for (const std::string_view line : lines_of(header.types)) {
      // libcu++ has a time_t of its own, so types come unasked only from <stdint.h>.
      text += header.is_implicit ? "" : declare_type(line);
      add_type(line, header);
    }
    for (const std::string_view line : lines_of(header.macros)) {
      text += define_macro(line);
      const std::string_view name = first_word(line);
      if (said_.words.contains(name) && !said_.defined.contains(name)) {
        made_.prologue += define_macro(line);
      } else if (said_.words.contains(name) && header.is_implicit) {
        common_ += define_macro(line);
      }
    }
    for (const std::string_view name : names_in(header.builtins)) {
      made_.prologue += said_.in_std.contains(name) ? export_to_std(name) : "";
    }
    const std::vector<std::string_view> names = names_in(header.names);
    made_.headers[cat("hone-", names.front())] = text;
    for (const std::string_view name : names) {
      add_header(name, cat("#include \"hone-", names.front(), "\"\n"));
    }
  }

  void add_type(std::string_view line, const standard::CHeader& header) {
    const std::string_view name = first_word(line);
    if (said_.words.contains(name) && !said_.defined.contains(name)) {
      made_.prologue += declare_type(line);
      declares_integers_ = declares_integers_ || header.names.starts_with("stdint.h");
    } else if (said_.words.contains(name) && header.is_implicit) {
      common_ += declare_type(line);
    }
    if (said_.in_std.contains(name)) {
      made_.prologue += cat("namespace std { ", declare_type(line), "}\n");
    }
  }

  void add_toolkit_headers(const std::vector<std::string>& include_dirs) {
    const bool uses_driver_types = std::ranges::any_of(said_.words, [](const std::string& word) {
      return word.starts_with("CU_") ||
             (word.starts_with("CU") && word.size() > 2 && word[2] >= 'a');
    });
    add_header("cuda.h",
               uses_driver_types
                   ? driver_header(include_dirs)
                   : "#ifndef CUDA_VERSION\n#define CUDA_VERSION CUDART_VERSION\n#endif\n");
    for (const std::string_view name :
         names_in("cublas.h cublas_v2.h cublasLt.h cusparse.h cusparse_v2.h cusolverDn.h")) {
      add_header(name, "#include <cuComplex.h>\n#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n");
    }
    add_header("cufft.h",
               "#include <cuComplex.h>\ntypedef float cufftReal;\ntypedef double cufftDoubleReal;\n"
               "typedef cuComplex cufftComplex;\ntypedef cuDoubleComplex cufftDoubleComplex;\n");
    for (const std::string_view name : names_in(thrust_headers)) {
      add_header(cat("thrust/", name, ".h"), "namespace thrust {}\n");
    }
    // The real one has the device-wide algorithms too, which are host code.
    std::string cub;
    for (const std::string_view name : names_in(cub_headers)) {
      cub += cat("#include <cub/", name, ".cuh>\n");
    }
    add_header("cub/cub.cuh", cub);
  }

  void add_math() {
    const std::string include_numbers = "#include \"hone-numbers\"\n";
    for (const std::string_view name : names_in(standard::unary_math)) {
      if (said_.words.contains(name)) {
        common_ += include_numbers + promote_unary(name);
      }
    }
    for (const std::string_view name : names_in(standard::binary_math)) {
      if (said_.words.contains(name)) {
        common_ += include_numbers + promote_binary(name);
      }
    }
    for (const std::string_view list : {standard::unary_math, standard::binary_math}) {
      for (const std::string_view name : names_in(list)) {
        made_.prologue += said_.in_std.contains(name) ? include_common + export_to_std(name) : "";
      }
    }
  }

  void add_cxx_names() {
    for (const standard::Part& part : standard::parts()) {
      if (std::ranges::any_of(names_in(part.names),
                              [&](auto name) { return said_.uses(name, part.headers); })) {
        made_.prologue += cat("namespace std {", part.text, "}\n");
      }
    }
    for (const auto& [header, names] : standard::mappings()) {
      for (const std::string_view stem : names_in(names)) {
        for (const std::string& name : {cat(stem), cat(stem, "_t"), cat(stem, "_v")}) {
          if (said_.uses(name, header)) {
            made_.prologue += cat("#include <cuda/std/", header,
                                  ">\nnamespace std { using ::cuda::std::", name, "; }\n");
          }
        }
      }
    }
  }

  void add_device_runtime() {
    for (const auto& [name, instruction] :
         {std::pair{"cudaGridDependencySynchronize", R"("griddepcontrol.wait;" ::: "memory")"},
          std::pair{"cudaTriggerProgrammaticLaunchCompletion",
                    R"("griddepcontrol.launch_dependents;")"}}) {
      if (said_.words.contains(name) && !said_.defined.contains(name)) {
        made_.prologue += cat("static inline __device__ void ", name, "() { asm volatile(",
                              instruction, "); }\n");
      }
    }
  }

  Mentions said_;
  StandardHeaders made_;
  std::string common_;
  bool declares_integers_ = false;
};

}  // namespace

StandardHeaders standard_headers(const Source& source,
                                 const std::vector<std::string>& include_dirs) {
  return Supplier(source).run(include_dirs);
}

}  // namespace hone

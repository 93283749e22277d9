#include "source/std_headers/standard_headers.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "source/lexing.hpp"
#include "source/std_headers/standard_headers_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Names = std::set<std::string, std::less<>>;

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

/// Whether the text starts as `(x, 2.0)` does.
bool has_double_exponent(std::string_view call) {
  const std::size_t close = call.find(')');
  const std::string_view arguments = call.substr(0, close);
  const std::string_view exponent = trim(arguments.substr(arguments.rfind(',') + 1));
  return close != std::string_view::npos && arguments.rfind('(') == 0 && contains(exponent, ".") &&
         parse_real(exponent);
}

/// What the user's files say, whether or not the preprocessor would keep it.
struct Mentions {
  Names words;
  Names in_std;   ///< after std::, but not cuda::std::
  Names defined;  ///< by #define, typedef or an alias
  Names headers;
  bool opens_std = false;
  bool may_raise_to_int = false;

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
      may_raise_to_int =
          may_raise_to_int || (word == "pow" && !has_double_exponent(line.substr(at, 80)));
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

/// Those of Thrust and CUB keep the namespace, and the version, which a source may test.
std::string host_header(std::string_view name, const std::vector<std::string>& include_dirs) {
  const std::string_view library = name.substr(0, name.find('/'));
  if (library != "thrust" && library != "cub") {
    return "";
  }
  const std::string version = cat(library, library == "cub" ? "/version.cuh" : "/version.h");
  const bool has_version = std::ranges::any_of(include_dirs, [&](const std::string& directory) {
    return is_file(cat(directory, '/', version));
  });
  return cat(has_version ? cat("#include <", version, ">\n") : "", "namespace ", library, " {}\n");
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

class Supplier {
 public:
  explicit Supplier(const Source& source) {
    for (const SourceFile& file : source.files) {
      said_.read(blank_comments(file.text));
    }
  }

  StandardHeaders run(const std::vector<std::string>& include_dirs) && {
    add_host_headers(include_dirs);
    for (const standard::CHeader& header : standard::c_headers()) {
      add_c_header(header);
    }
    add_header("assert.h", assert_header);
    add_header("cassert", assert_header);
    add_toolkit_headers(include_dirs);
    withhold_versions();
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
        add_header(name, "");
      }
    }
    made_.headers["hone-numbers"] = standard::number_traits;
    return std::move(made_);
  }

 private:
  void add_header(std::string_view name, std::string_view text) {
    made_.headers[std::string(name)] = text;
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
      if (said_.words.contains(name) && (header.is_implicit || !said_.defined.contains(name))) {
        made_.prologue += define_macro(line);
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
    if (said_.words.contains(name) && (header.is_implicit || !said_.defined.contains(name))) {
      made_.prologue += declare_type(line);
      declares_integers_ = declares_integers_ || header.names.starts_with("stdint.h");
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
    for (const std::string_view name : names_in(standard::driver_headers)) {
      add_header(name, "#include <cuda.h>\n");
    }
    add_header("cufft.h",
               "#include <cuComplex.h>\ntypedef float cufftReal;\ntypedef double cufftDoubleReal;\n"
               "typedef cuComplex cufftComplex;\ntypedef cuDoubleComplex cufftDoubleComplex;\n");
    // The real one has the device-wide algorithms too, which are host code.
    std::string cub;
    for (const std::string_view name : names_in(cub_headers)) {
      cub += cat("#include <cub/", name, ".cuh>\n");
    }
    add_header("cub/cub.cuh", cub);
  }

  void add_host_headers(const std::vector<std::string>& include_dirs) {
    for (const std::string_view name : names_in(standard::empty_headers)) {
      add_header(name, "");
    }
    for (const std::string& name : said_.headers) {
      if (standard::is_host_header(name)) {
        add_header(name, host_header(name, include_dirs));
      }
    }
  }

  /// An #if would take a host library's missing version for 0. It cannot compare a string.
  void withhold_versions() {
    for (const std::string& word : said_.words) {
      if (!standard::is_version_of_host_library(word)) {
        continue;
      }
      const std::string library = lowercase(word.substr(0, word.find('_')));
      for (auto header = made_.headers.lower_bound(library);
           header != made_.headers.end() && header->first.starts_with(library); ++header) {
        header->second += define_macro(cat(word, " \"only nvcc knows this version\""));
      }
    }
  }

  void add_math() {
    for (const auto& [list, promote] : standard::promotions()) {
      for (const std::string_view name : names_in(list)) {
        if (said_.words.contains(name)) {
          made_.prologue += "#include \"hone-numbers\"\n" + promote(name);
          made_.prologue += name == "pow" && said_.may_raise_to_int ? standard::renamed_pow : "";
        }
        made_.prologue += said_.in_std.contains(name) ? export_to_std(name) : "";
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
    if (said_.words.contains("cudaGraphSetConditional")) {  // the driver defines it
      made_.prologue +=
          "typedef unsigned long long cudaGraphConditionalHandle;\nextern \"C\" __device__ "
          "__cudart_builtin__ void cudaGraphSetConditional(cudaGraphConditionalHandle, "
          "unsigned);\n";
    }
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
  bool declares_integers_ = false;
};

}  // namespace

StandardHeaders standard_headers(const Source& source,
                                 const std::vector<std::string>& include_dirs) {
  return Supplier(source).run(include_dirs);
}

}  // namespace hone

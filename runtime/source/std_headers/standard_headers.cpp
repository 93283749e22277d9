#include "source/std_headers/standard_headers.hpp"

#include <algorithm>
#include <utility>

#include "source/lexing.hpp"
#include "source/own_headers.hpp"
#include "source/std_headers/catalogue.hpp"
#include "source/std_headers/embedded.hpp"
#include "source/std_headers/mentions.hpp"
#include "source/std_headers/system_macros.hpp"
#include "source/std_headers/thrust_complex.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using standard::Declaration;
using standard::names_in;
using standard::text_of;

std::string declare_type(const Declaration& type) { return cat(type.line, '\n'); }

std::string define_macro(const Declaration& macro) {
  return cat("#ifndef ", macro.name, '\n', macro.line, "\n#endif\n");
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
  for (const Declaration& type : stdint.types) {
    before += cat("#define ", type.name, " __hone_", type.name, '\n');
    after += cat("#undef ", type.name, '\n', declare_type(type));
    exports += cat("using ::", type.name, ";\n");
  }
  for (const Declaration& macro : stdint.macros) {
    before += cat("#undef ", macro.name, '\n');
    after += cat("#undef ", macro.name, '\n', macro.line, '\n');
  }
  return cat(before, "#include <cuda/std/./cstdint>\n", after,
             "#ifdef _CCCL_BEGIN_NAMESPACE_CUDA_STD\n_CCCL_BEGIN_NAMESPACE_CUDA_STD\n", exports,
             "_CCCL_END_NAMESPACE_CUDA_STD\n#else\n_LIBCUDACXX_BEGIN_NAMESPACE_STD\n", exports,
             "_LIBCUDACXX_END_NAMESPACE_STD\n#endif\n");
}

/// libcu++ spells the same values in other ways, and each would get a warning.
std::string wrap_cuda_macros(std::string_view name, const std::vector<Declaration>& macros) {
  std::string before = "#pragma once\n";
  std::string after;
  for (const Declaration& macro : macros) {
    before += cat("#undef ", macro.name, '\n');
    after += define_macro(macro);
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

class Supplier {
 public:
  explicit Supplier(const Source& source) {
    for (const SourceFile& file : source.files) {
      said_.read(blank_comments(file.text));
    }
  }

  StandardHeaders run(const std::vector<std::string>& include_dirs) && {
    add_host_headers(include_dirs);
    add_thrust_complex(include_dirs);
    for (const standard::CHeader& header : standard::c_headers()) {
      add_c_header(header);
    }
    add_system_macros();
    add_whole_files();
    add_driver_headers(include_dirs);
    withhold_versions();
    add_underlying_type();
    add_math();
    add_classifiers();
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
    return std::move(made_);
  }

 private:
  void add_header(std::string_view name, std::string_view text) {
    made_.headers[std::string(name)] = text;
  }

  void add_whole_files() {
    constexpr std::string_view folder = "include/";
    for (const auto& [path, text] : standard::embedded_files()) {
      if (path.starts_with(folder)) {
        add_header(path.substr(folder.size()), text);
      }
    }
    add_header("cassert", text_of("include/assert.h"));
    for (const std::string_view name :
         names_in("cublas_v2.h cublasLt.h cusparse.h cusparse_v2.h cusolverDn.h")) {
      add_header(name, text_of("include/cublas.h"));
    }
  }

  void add_c_header(const standard::CHeader& header) {
    std::string text = "#pragma once\n";
    for (const Declaration& type : header.types) {
      // libcu++ has a time_t of its own, so types come unasked only from <stdint.h>.
      text += header.is_implicit ? "" : declare_type(type);
      add_type(type, header);
    }
    for (const Declaration& macro : header.macros) {
      text += define_macro(macro);
      made_.prologue += needs(macro, header) ? define_macro(macro) : "";
    }
    for (const Declaration& builtin : header.builtins) {
      made_.prologue += said_.in_std.contains(builtin.name) ? export_to_std(builtin.name) : "";
    }
    const std::vector<std::string_view> names = names_in(header.names);
    made_.headers[cat("hone-", names.front())] = text;
    for (const std::string_view name : names) {
      add_header(name, cat("#include \"hone-", names.front(), "\"\n"));
    }
  }

  [[nodiscard]] bool needs(const Declaration& one, const standard::CHeader& header) const {
    return said_.words.contains(one.name) &&
           (header.is_implicit || !said_.defined.contains(one.name));
  }

  void add_type(const Declaration& type, const standard::CHeader& header) {
    if (needs(type, header)) {
      made_.prologue += declare_type(type);
      declares_integers_ = declares_integers_ || header.names.starts_with("stdint.h");
    }
    if (said_.in_std.contains(type.name)) {
      made_.prologue += cat("namespace std { ", declare_type(type), "}\n");
    }
  }

  /// Those that the source mentions, in their headers. One of a header with a stand-in is there
  /// unasked too, as its own macros are, since a library may have included that.
  void add_system_macros() {
    for (const std::string& word : said_.words) {
      const auto found = standard::system_macros().find(word);
      if (found == standard::system_macros().end() || said_.takes_over(word)) {
        continue;
      }
      const standard::SystemMacro& macro = found->second;
      const std::string line = cat("#define ", word, ' ', macro.expansion);
      const std::string definition = define_macro({word, line});
      bool comes_unasked = macro.is_implicit();
      for (const std::string_view header : macro.headers) {
        comes_unasked |=
            (header == "float.h" || header == "inttypes.h") && !said_.defined.contains(word);
        for (const std::string& name :
             {cat(header), cat('c', header.substr(0, header.find('.')))}) {
          if (const auto supplied = made_.headers.find(name); supplied != made_.headers.end()) {
            supplied->second += definition;
          }
        }
      }
      made_.prologue += comes_unasked ? definition : "";
    }
  }

  void add_underlying_type() {
    if (std::ranges::any_of(said_.words, [](const std::string& word) {
          return std::ranges::any_of(standard::underlying_type_names,
                                     [&](const char* name) { return contains(word, name); });
        })) {
      made_.prologue += text_of("prologue/underlying_type.h");
    }
  }

  /// A macro may paste a renamed function into a name that the source also spells out.
  [[nodiscard]] std::string mend_pasting(std::string_view function) const {
    std::string text;
    for (const std::string& word : said_.words) {
      const std::size_t at = said_.pastes ? word.find(function) : std::string::npos;
      if (at != std::string::npos && word != function && !is_digit(word[0])) {
        text += cat("#define ", word.substr(0, at), "__hone_", word.substr(at), ' ', word, '\n');
      }
    }
    return text;
  }

  void add_classifiers() {
    for (const auto& [name, of_integer] : {std::pair("isnan", "false"),
                                           {"isinf", "false"},
                                           {"isfinite", "true"},
                                           {"signbit", "__x < _T(0)"}}) {
      if (said_.words.contains(name)) {
        made_.prologue +=
            cat("#include \"hone-classify.h\"\n__HONE_CLASSIFY(", name, ", ", of_integer,
                ")\n#define ", name, " __hone_", name, '\n', mend_pasting(name));
        made_.prologue += said_.in_std.contains(name) ? export_to_std(name) : "";
      }
    }
  }

  void add_driver_headers(const std::vector<std::string>& include_dirs) {
    const bool uses_driver_types = std::ranges::any_of(said_.words, [](const std::string& word) {
      return word.starts_with("CU_") ||
             (word.starts_with("CU") && word.size() > 2 && word[2] >= 'a');
    });
    if (uses_driver_types) {
      add_header("cuda.h", driver_header(include_dirs));
    }
    for (const std::string_view name : names_in(standard::driver_headers)) {
      add_header(name, "#include <cuda.h>\n");
    }
  }

  void add_host_headers(const std::vector<std::string>& include_dirs) {
    for (const std::string_view name : names_in(standard::empty_headers)) {
      add_header(name, "");
    }
    for (const std::string& name : said_.headers) {
      if (is_hones_own(name)) {
        add_header(name, "namespace hone {}\n");
      } else if (standard::is_host_header(name)) {
        add_header(name, host_header(name, include_dirs));
      }
    }
  }

  /// This comes before the names, since Thrust's text needs them as the user's does.
  void add_thrust_complex(const std::vector<std::string>& include_dirs) {
    const auto thrust = said_.headers.contains("thrust/complex.h")
                            ? standard::find_thrust_complex(include_dirs)
                            : std::nullopt;
    if (thrust) {
      said_.read(thrust->all_code);
      add_header("thrust/complex.h", thrust->header);
      add_header("thrust/detail/complex/stream.h", "");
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
        header->second +=
            define_macro({word, cat("#define ", word, " \"only nvcc knows this version\"")});
      }
    }
  }

  void add_math() {
    for (const auto& [list, macro] : standard::promotions()) {
      for (const std::string_view name : names_in(list)) {
        if (said_.words.contains(name)) {
          made_.prologue += cat("#include \"hone-numbers.h\"\n", macro, '(', name, ")\n");
          if (name == "pow" && said_.may_raise_to_int) {
            made_.prologue += cat(text_of("prologue/pow.h"), mend_pasting(name));
          }
        }
        made_.prologue += said_.in_std.contains(name) ? export_to_std(name) : "";
      }
    }
  }

  void add_cxx_names() {
    for (const standard::Part& part : standard::parts()) {
      if (std::ranges::any_of(names_in(part.names),
                              [&](auto name) { return said_.uses(name, part.headers); })) {
        made_.prologue += text_of(part.file);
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
    for (const auto& [name, file] : standard::runtime_functions()) {
      if (said_.words.contains(name) && !said_.defined.contains(name)) {
        made_.prologue += text_of(file);
      }
    }
  }

  standard::Mentions said_;
  StandardHeaders made_;
  bool declares_integers_ = false;
};

}  // namespace

StandardHeaders standard_headers(const Source& source,
                                 const std::vector<std::string>& include_dirs) {
  return Supplier(source).run(include_dirs);
}

}  // namespace hone

#include "tools/launcher/options.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace hone::launcher {
namespace {

constexpr auto nvcc_options = std::to_array<Option>({
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"use-local-env", "use-local-env"},
    {"force-cl-env-setup", "force-cl-env-setup"},
    {"profile", "pg"},
    {"debug", "g"},
    {"generate-line-info", "lineinfo"},
    {"no-exceptions", "noeh"},
    {"shared", "shared"},
    {"no-host-device-initializer-list", "nohdinitlist"},
    {"no-host-device-move-forward", "nohdmoveforward"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
    {"extended-lambda", "extended-lambda"},
    {"expt-extended-lambda", "expt-extended-lambda"},
    {"m64", "m64"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"},
    {"forward-unknown-opts", "forward-unknown-opts"},
    {"dont-use-profile", "noprof"},
    {"verbose", "v"},
    {"no-align-double", "no-align-double"},
    {"no-device-link", "nodlink"},
    {"use_fast_math", "use_fast_math"},
    {"extra-device-vectorization", "extra-device-vectorization"},
    {"disable-warnings", "w"},
    {"keep-device-functions", "keep-device-functions"},
    {"source-in-ptx", "src-in-ptx"},
    {"restrict", "restrict"},
    {"Wreorder", "Wreorder"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
    {"resource-usage", "res-usage"},
    {"no-compress", "no-compress"},
    {"display-error-number", "err-no"},
    {"no-display-error-number", "no-err-no"},
    {"augment-host-linker-script", "aug-hls"},
    {"jobserver", "jobserver"},
    {"cudart", "cudart", Takes::value},
    {"cudadevrt", "cudadevrt", Takes::value},
    {"target-directory", "target-dir", Takes::value},
    {"optimize", "O", Takes::value},
    {"Ofast-compile", "Ofc", Takes::value},
    {"dopt", "dopt", Takes::value},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Takes::value},
    {"ftemplate-depth", "ftemplate-depth", Takes::value},
    {"std", "std", Takes::value},
    {"machine", "m", Takes::value},
    {"static-global-template-stub", "static-global-template-stub", Takes::value},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Takes::value},
    {"threads", "t", Takes::value},
    {"split-compile", "split-compile", Takes::value},
    {"split-compile-extended", "split-compile-extended", Takes::value},
    {"input-drive-prefix", "idp", Takes::value},
    {"dependency-drive-prefix", "ddp", Takes::value},
    {"drive-prefix", "dp", Takes::value},
    {"maxrregcount", "maxrregcount", Takes::value},
    {"ftz", "ftz", Takes::value},
    {"prec-div", "prec-div", Takes::value},
    {"prec-sqrt", "prec-sqrt", Takes::value},
    {"fmad", "fmad", Takes::value},
    {"default-stream", "default-stream", Takes::value},
    {"qpp-config", "qpp-config", Takes::value},
    {"host-linker-script", "hls", Takes::value},
    {"brief-diagnostics", "brief-diag", Takes::value},
    {"jump-table-density", "jtd", Takes::value},
    {"device-stack-protector", "device-stack-protector", Takes::value},
    {"compress-mode", "compress-mode", Takes::value},
    {"frandom-seed", "frandom-seed", Takes::value},
    {"time", "time", Takes::value},
    {"fdevice-time-trace", "fdevice-time-trace", Takes::value},
    {"compiler-bindir", "ccbin", Takes::path},
    {"archiver-binary", "arbin", Takes::path},
    {"libdevice-directory", "ldir", Takes::path},
    {"library", "l", Takes::list},
    {"define-macro", "D", Takes::list},
    {"undefine-macro", "U", Takes::list},
    {"optimization-info", "opt-info", Takes::list},
    {"run-args", "run-args", Takes::list},
    {"entries", "e", Takes::list},
    {"Werror", "Werror", Takes::list},
    {"diag-error", "diag-error", Takes::list},
    {"diag-suppress", "diag-suppress", Takes::list},
    {"diag-warn", "diag-warn", Takes::list},
    {"pre-include", "include", Takes::paths},
    {"include-path", "I", Takes::paths},
    {"system-include", "isystem", Takes::paths},
    {"library-path", "L", Takes::paths},
    {"compiler-options", "Xcompiler", Takes::tool_words},
    {"linker-options", "Xlinker", Takes::tool_words},
    {"archive-options", "Xarchive", Takes::tool_words},
    {"ptxas-options", "Xptxas", Takes::tool_words},
    {"nvlink-options", "Xnvlink", Takes::tool_words},
    {"fatbin-options", "Xfatbin", Takes::tool_words},
    {"cudafe-options", "Xcudafe", Takes::tool_words},
    {"cicc-options", "Xcicc", Takes::tool_words},
    {"x", "x", Takes::value, Role::language},
    {"output-file", "o", Takes::value, Role::output},
    {"output-directory", "odir", Takes::value, Role::output},
    {"generate-dependencies-with-compile", "MD", Takes::nothing, Role::dependencies},
    {"generate-nonsystem-dependencies-with-compile", "MMD", Takes::nothing, Role::dependencies},
    {"generate-dependency-targets", "MP", Takes::nothing, Role::dependencies},
    {"dependency-output", "MF", Takes::value, Role::dependencies},
    {"dependency-target-name", "MT", Takes::value, Role::dependencies},
    {"compile", "c", Takes::nothing, Role::phase},
    {"device-c", "dc", Takes::nothing, Role::phase},
    {"device-w", "dw", Takes::nothing, Role::phase},
    {"link", "link", Takes::nothing, Role::phase},
    {"lib", "lib", Takes::nothing, Role::phase},
    {"run", "run", Takes::nothing, Role::phase},
    {"keep", "keep", Takes::nothing, Role::intermediates},
    {"save-temps", "save-temps", Takes::nothing, Role::intermediates},
    {"objdir-as-tempdir", "objtemp", Takes::nothing, Role::intermediates},
    {"keep-dir", "keep-dir", Takes::value, Role::intermediates},
    {"gpu-architecture", "arch", Takes::value, Role::architecture},
    {"relocatable-device-code", "rdc", Takes::value, Role::architecture},
    {"gpu-code", "code", Takes::list, Role::architecture},
    {"generate-code", "gencode", Takes::list, Role::architecture},
    {"options-file", "optf", Takes::paths, Role::options_file},
    {"cuda", "cuda", Takes::nothing, Role::unserved},
    {"cubin", "cubin", Takes::nothing, Role::unserved},
    {"fatbin", "fatbin", Takes::nothing, Role::unserved},
    {"ptx", "ptx", Takes::nothing, Role::unserved},
    {"optix-ir", "optix-ir", Takes::nothing, Role::unserved},
    {"ltoir", "ltoir", Takes::nothing, Role::unserved},
    {"preprocess", "E", Takes::nothing, Role::unserved},
    {"generate-dependencies", "M", Takes::nothing, Role::unserved},
    {"generate-nonsystem-dependencies", "MM", Takes::nothing, Role::unserved},
    {"device-link", "dlink", Takes::nothing, Role::unserved},
    {"device-debug", "G", Takes::nothing, Role::unserved},
    {"dlink-time-opt", "dlto", Takes::nothing, Role::unserved},
    {"lto", "lto", Takes::nothing, Role::unserved},
    {"gen-opt-lto", "gen-opt-lto", Takes::nothing, Role::unserved},
    {"dryrun", "dryrun", Takes::nothing, Role::unserved},
    {"fdevice-syntax-only", "fdevice-syntax-only", Takes::nothing, Role::unserved},
    {"clean-targets", "clean", Takes::nothing, Role::unserved},
    {"extensible-whole-program", "ewp", Takes::nothing, Role::unserved},
    {"compile-as-tools-patch", "astoolspatch", Takes::nothing, Role::unserved},
    {"list-gpu-code", "code-ls", Takes::nothing, Role::unserved},
    {"list-gpu-arch", "arch-ls", Takes::nothing, Role::unserved},
    {"relocatable-link", "r", Takes::nothing, Role::unserved},
    {"relocatable-ptx", "reloc-ptx", Takes::nothing, Role::unserved},
    {"sanitize", "sanitize", Takes::nothing, Role::unserved},
    {"help", "h", Takes::nothing, Role::unserved},
    {"version", "V", Takes::nothing, Role::unserved},
});

const Option* option_named(std::string_view dashed) {
  const auto* const found =
      dashed.starts_with("--")
          ? std::ranges::find(nvcc_options, dashed.substr(2), &Option::name)
          : std::ranges::find(nvcc_options, dashed.substr(1), &Option::short_name);
  return found != nvcc_options.end() ? found : nullptr;
}

}  // namespace

std::optional<OptionWord> find_option(std::string_view word) {
  if (word.size() < 2 || word[0] != '-') {
    return std::nullopt;
  }
  const std::size_t equals = word.find('=');
  if (const Option* const option = option_named(word.substr(0, equals))) {
    return equals == std::string_view::npos ? OptionWord{option}
                                            : OptionWord{option, word.substr(equals + 1)};
  }
  const std::string_view letter = word.substr(1, 1);
  const std::string_view rest = word.substr(2);
  if (contains("DUILlO", letter) || (contains("tm", letter) && parse_integer(rest))) {
    return OptionWord{option_named(word.substr(0, 2)), rest};
  }
  return std::nullopt;
}

}  // namespace hone::launcher

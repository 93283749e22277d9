#include "compile/compile.hpp"

#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "compile/build.hpp"
#include "compile/device_code.hpp"
#include "compile/fallback.hpp"
#include "compile/invocation.hpp"
#include "compile/linked_build.hpp"
#include "compile/nvcc.hpp"
#include "compile/readers/probe_result.hpp"
#include "compile/readers/reflection.hpp"
#include "compile/unit.hpp"
#include "hone/error.hpp"
#include "ptx/extract.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "source/lexing.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// The source compiles, but the kernel's name does not pick one of its kernels.
class NameError : public CompileError {
 public:
  using CompileError::CompileError;
};

/// The name fits several kernels, and nothing else is wrong with it.
class SeveralKernels : public NameError {
 public:
  SeveralKernels(const std::string& message, std::vector<std::string> read)
      : NameError(message), headers(std::move(read)) {}

  std::vector<std::string> headers;  ///< as Compiled::headers
};

/// Those that the module holds, and the templates, which only the text shows.
std::vector<std::string> kernels_of(const Source& source, const ptx::Module& module) {
  std::vector<std::string> kernels;
  std::set<std::string> bare_names;
  for (const ptx::Function* function : ptx::each<ptx::Function>(module.items)) {
    if (function->is_kernel()) {
      const std::string name = source_name(function->name);
      const std::string scoped = name.substr(0, name.find_first_of("(<"));
      kernels.push_back(name);
      bare_names.insert(scoped.substr(scoped.find_last_of(": ") + 1));
    }
  }
  for (const SourceFile& file : source.files) {
    for (const std::string& name : declared_kernels(file.text, Kernels::templates)) {
      if (bare_names.insert(name).second) {
        kernels.push_back(name + "<...>");
      }
    }
  }
  return kernels;
}

/// Empty unless the messages are of a header that includes itself without end. Each compiler would
/// speak of hone's own names for the files, and the host's would list every level.
std::string describe_cycle(const Source& source, const std::string& messages) {
  const std::string error = first_error(messages);
  if (!error.ends_with("includes itself") && !contains(error, "#include nested")) {
    return {};
  }
  const auto file = std::ranges::find_if(source.files, [&](const SourceFile& some) {
    return error.starts_with(some.path + '(') || error.starts_with(some.path + ':');
  });
  return file == source.files.end()
             ? ""
             : cat("error: the headers include one another without end, by way of ", file->path,
                   ". Give them #pragma once");
}

/// Says whether the source or the name is at fault, by compiling again without the name.
[[noreturn]] void explain_failure(const cuda::Nvrtc& nvrtc, const Source& source,
                                  const Recipe& recipe, const std::string& target,
                                  const std::string& log) {
  const auto fail_with = [&](const std::string& messages) {
    const std::string cycle = describe_cycle(source, messages);
    throw CompileError(
        cat(source.path(), " does not compile:\n", cycle.empty() ? trim(messages) : cycle));
  };
  if (contains(log, "Unresolved extern function")) {
    throw CompileError(link_error(source, log));
  }
  if (!log.empty() &&
      (recipe.wrapper || !recipe.probe.empty() || !contains(log, "__nv_name_map("))) {
    fail_with(log);
  }
  const Compiled whole = (source.needs_nvcc ? invoke_nvcc : invoke_nvrtc)(
      nvrtc, source, {"", recipe.options, recipe.macros}, target);
  if (!whole.ok) {
    fail_with(whole.log);
  }
  const auto kernels = kernels_of(source, ptx::parse(whole.ptx));
  const std::string list =
      kernels.empty() ? "It has no kernels" : "Its kernels are:\n  " + join(kernels, "\n  ");
  if (contains(log, "cannot determine which instance")) {
    const std::string why =
        cat(source.path(), " has a template or more than one kernel '", recipe.kernel,
            "'. Give the template's arguments, or pick an overload with a cast such "
            "as (void(*)(float*, int))",
            recipe.kernel, ". ", list);
    if (contains(first_error(log), "cannot determine which instance")) {
      throw SeveralKernels(why, whole.headers);
    }
    throw NameError(why);
  }
  // The list cannot show what is wrong with a template's arguments.
  const bool has_reason = contains(recipe.kernel, "<") && !log.empty();
  throw NameError(cat(source.path(), " has no kernel '", recipe.kernel, "'. ", list,
                      has_reason ? cat("\nThe compiler says:\n", trim(log)) : ""));
}

/// Compiles, and hands `use` the result, its PTX and the kernel there, if one was asked for.
auto with_module(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                 const std::string& target, auto use) {
  const auto [compiled, reduced] = source.needs_nvcc
                                       ? DeviceCode{invoke_nvcc(nvrtc, source, recipe, target)}
                                       : compile_device_code(nvrtc, source, recipe, target);
  if (!compiled.ok) {
    explain_failure(nvrtc, reduced.value_or(source), recipe, target, compiled.log);
  }
  const ptx::Module module = ptx::parse(compiled.ptx);
  const ptx::Function* kernel = recipe.kernel.empty() ? nullptr : module.find(compiled.symbol);
  if (!recipe.kernel.empty() && (kernel == nullptr || !kernel->is_kernel())) {
    explain_failure(nvrtc, reduced.value_or(source), recipe, target, "");
  }
  return use(compiled, module, kernel);
}

constexpr double slow_compile_seconds = 1;

/// With nvcc's, which is a child.
double cpu_seconds() {
  tms spent{};
  times(&spent);
  return static_cast<double>(spent.tms_utime + spent.tms_cutime) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

/// Nothing for a kernel that needs more of its module than its code.
std::optional<SlowCompile> slow_compile(const ptx::Module& module, const std::string& symbol,
                                        double seconds, std::string arch) {
  const ptx::Module own = ptx::Extractor(module).extract(symbol);
  if (!ptx::program_variables(own).empty() || !ptx::obstacle_to_moving(own).empty()) {
    return std::nullopt;
  }
  return SlowCompile{seconds, ptx::print(own), std::move(arch)};
}

/// Where an error is, such as "a.cu(3)".
std::string place_of_error(const std::string& messages) {
  const std::string error = first_error(messages);
  return error.substr(0, error.find(": "));
}

/// Calls `attempt` with the source and no messages. If NVRTC fails, calls it again with the source
/// marked for nvcc and NVRTC's messages.
auto with_either_compiler(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                          auto attempt) {
  const bool has_nvcc = !nvrtc.toolchain.nvcc.empty();
  std::string messages;
  try {
    return attempt(source, messages);
  } catch (const NameError& error) {
    // Only a template's arguments can name a type that was left out as host code.
    if (!has_nvcc || !contains(recipe.kernel, "<")) {
      throw;
    }
    messages = error.what();
  } catch (const CompileError& error) {
    messages = trim(error.what());
  }
  if (!has_nvcc) {
    throw CompileError(messages + nvcc_hint);
  }
  try {
    return attempt(for_nvcc(source, {}), messages);
  } catch (const NameError&) {
    throw;
  } catch (const UnavailableError& error) {
    throw CompileError(
        cat(error.what(), ". The source needs nvcc, since NVRTC says: ", first_error(messages)));
  } catch (const Error& error) {
    const bool adds_nothing = place_of_error(error.what()) == place_of_error(messages);
    throw CompileError(adds_nothing ? messages : cat(messages, "\nWith nvcc too, ", error.what()));
  }
}

Signature answer_probe(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                       const std::string& target) {
  const auto ask = [&](const Source& given, const std::string& refusal) {
    return with_module(
        nvrtc, given, recipe, target,
        [&](const Compiled& compiled, const ptx::Module& module, const ptx::Function* kernel) {
          Signature answer{.probe = read_probe(module, kernel)};
          if (!refusal.empty()) {
            answer.fallback = make_fallback(refusal, compiled.headers);
          }
          return answer;
        });
  };
  // What NVRTC has compiled may need nvcc as relocatable code, or once a call instantiates it.
  return source.needs_nvcc ? ask(source, "") : with_either_compiler(nvrtc, source, recipe, ask);
}

}  // namespace

Build compile(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
              const std::string& arch) {
  if (!recipe.passes.empty()) {
    throw Error("a recipe with passes is compiled to PTX and then assembled");
  }
  const std::string target = choose_target(nvrtc.toolchain, arch);
  Recipe verbose = recipe;
  verbose.options.emplace_back("--ptxas-options=-v");
  const double began = cpu_seconds();
  Build build = with_module(
      nvrtc, source, verbose, target,
      [&](const Compiled& compiled, const ptx::Module& module, const ptx::Function* kernel) {
        if (!source.linked.empty() ||
            (!compiled.cubin.empty() && needs_linking(module, recipe.options))) {
          return linked_build(nvrtc, source, recipe, target, compiled, module);
        }
        const double seconds = cpu_seconds() - began;
        Build made = make_build(compiled, module, kernel);
        if (kernel != nullptr && !recipe.wrapper && seconds > slow_compile_seconds) {
          made.slow = slow_compile(module, made.symbol, seconds, ptx_target(nvrtc.toolchain, arch));
        }
        return made;
      });
  build.module =
      Hasher().add(source.hash).add(recipe.options).add(target).add(compose_main(recipe)).digest();
  return build;
}

std::vector<std::string> list_kernels(const cuda::Nvrtc& nvrtc, const Source& source,
                                      const Recipe& recipe, const std::string& arch) {
  const auto list = [&](const Compiled& /*compiled*/, const ptx::Module& module,
                        const ptx::Function* /*kernel*/) { return kernels_of(source, module); };
  return with_either_compiler(
      nvrtc, source, recipe, [&](const Source& given, const std::string& /*refusal*/) {
        return with_module(nvrtc, given, recipe, choose_target(nvrtc.toolchain, arch), list);
      });
}

Signature describe(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                   const std::string& arch) {
  const std::string target = ptx_target(nvrtc.toolchain, arch);
  Recipe debug = recipe;
  const bool is_debug = std::erase_if(debug.options, is_debug_option) != 0;
  std::erase_if(debug.options, [](const std::string& option) {
    return !option.starts_with("-D") &&
           (contains(option, "-dopt") || contains(option, "lineinfo") ||
            contains(option, "line-info"));
  });
  if (!recipe.probe.empty()) {
    // Only optimised code shows its constants.
    if (is_debug) {
      debug.options.emplace_back("-D__CUDACC_DEBUG__");
    }
    return answer_probe(nvrtc, source, debug, target);
  }
  // The source must read as it does for the variants.
  if (!is_debug && std::ranges::none_of(debug.options, [](const std::string& option) {
        return option.starts_with("-D__CUDACC_DEBUG__");
      })) {
    debug.options.emplace_back(hide_debug_macro);
  }
  debug.options.emplace_back("-G");
  return with_either_compiler(
      nvrtc, source, recipe, [&](const Source& given, const std::string& refusal) {
        Signature signature;
        std::vector<std::string> headers;
        try {
          with_module(nvrtc, given, debug, target,
                      [&](const Compiled& compiled, const ptx::Module& module,
                          const ptx::Function* kernel) {
                        signature = reflect(module, kernel);
                        headers = compiled.headers;
                      });
        } catch (const SeveralKernels& error) {
          signature.ambiguity = error.what();
          headers = error.headers;
        }
        describe_linked(nvrtc, given, debug, target, signature, headers);
        if (given.needs_nvcc) {
          signature.fallback = make_fallback(refusal, headers);
        }
        return signature;
      });
}

}  // namespace hone

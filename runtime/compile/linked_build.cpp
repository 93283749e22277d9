#include "compile/linked_build.hpp"

#include <algorithm>

#include "compile/build.hpp"
#include "compile/device_code.hpp"
#include "compile/invocation.hpp"
#include "compile/nvcc.hpp"
#include "compile/ptxas.hpp"
#include "compile/readers/cubin.hpp"
#include "compile/readers/reflection.hpp"
#include "cuda/nvjitlink.hpp"
#include "hone/error.hpp"
#include "model/architecture.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "ptx/units.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

Compiled linked_ptx(const cuda::Nvrtc& nvrtc, const Source& source, std::size_t file,
                    const Recipe& recipe, const std::string& target) {
  const Source& other = source.linked[file];
  const Recipe whole{.options = recipe.options, .macros = recipe.macros};
  const std::string arch = ptx_target(nvrtc.toolchain, target);
  Compiled compiled = source.needs_nvcc ? invoke_nvcc(nvrtc, other, whole, arch)
                                        : compile_device_code(nvrtc, other, whole, arch).compiled;
  if (!compiled.ok) {
    throw CompileError(cat(other.path(), " does not compile:\n", trim(compiled.log)));
  }
  return compiled;
}

/// Returns how far their numbers have moved.
TypeId adopt_types(Signature& signature, std::vector<Type> types) {
  const auto shift = static_cast<TypeId>(signature.types.size());
  for (Type& type : types) {
    type.target += type.target != unknown_type ? shift : 0;
    for (Member& member : type.members) {
      member.type += shift;
    }
    signature.types.push_back(std::move(type));
  }
  return shift;
}

}  // namespace

bool needs_linking(const ptx::Module& module, const std::vector<std::string>& options) {
  return is_relocatable(options) && ptx::has_externals(module);
}

std::string link_error(const Source& source, const std::string& log) {
  // The tools quote each symbol, in its mangled form.
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(trim(log), '\'')) {
    pieces.push_back(source_name(piece));
  }
  return cat(source.path(), " does not link:\n", join(pieces, "'"),
             contains(log, "'__cudaCDP")
                 ? "\nA launch from the GPU needs libcudadevrt.a beside NVRTC"
             : contains(log, "bad input") ? "\nnvJitLink must be at least as new as the compiler"
             : contains(log, "Undefined reference") || contains(log, "Unresolved extern")
                 ? "\nName the file that defines it in Options::link_files"
                 : "");
}

Build linked_build(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                   const std::string& target, Compiled own, const ptx::Module& module) {
  if (own.cubin.empty()) {
    throw CompileError(
        cat(source.path(), " is linked with other code, so it cannot stay PTX for ", target));
  }
  std::vector<SourceFile> cubins{{source.path(), own.cubin}};
  std::vector<ptx::Module> others;
  for (std::size_t file = 0; file < source.linked.size(); ++file) {
    const std::string& path = source.linked[file].path();
    ptx::Module& other =
        others.emplace_back(ptx::parse(linked_ptx(nvrtc, source, file, recipe, target).ptx));
    ptx::mark_as_linked(other, file);
    const Compiled assembled = invoke_ptxas(nvrtc, ptx::print(other), recipe.options, target);
    if (!assembled.ok) {
      throw CompileError(cat(path, " does not assemble:\n", trim(assembled.log)));
    }
    cubins.push_back({path, assembled.cubin});
    own.log += assembled.log;
  }
  const ptx::Module whole = ptx::merged(module, others);
  // The runtime brings dozens of kernels of its own.
  const cuda::Linked linked =
      cuda::link(nvrtc, cubins, target, std::ranges::any_of(recipe.options, is_debug_option),
                 ptx::has_externals(whole));
  if (linked.cubin.empty()) {
    throw CompileError(link_error(source, linked.log));
  }
  own.cubin = linked.cubin;
  Build build = make_build(own, whole, whole.find(own.symbol));
  for (const Global& global : build.globals) {
    if (std::ranges::count(build.globals, global.name, &Global::name) > 1) {
      throw CompileError(cat(source.path(), " has a static ", global.name,
                             ", and a linked file has a global of that name. Rename one"));
    }
  }
  // From sm_90 on, the linker counts what the driver sets aside.
  const Architecture architecture = known_architecture(parse_capability(target));
  const auto reserved = architecture.capability >= 90 ? architecture.reserved_shared_bytes : 0;
  build.resources =
      with_callees(build.resources, linked.log, own.symbol, static_cast<int>(reserved));
  build.code = hash_machine_code(own.cubin, own.symbol, build.resources);
  build.traits.is_linked = true;
  return build;
}

void describe_linked(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                     const std::string& target, Signature& signature,
                     std::vector<std::string>& headers) {
  for (std::size_t file = 0; file < source.linked.size(); ++file) {
    const Compiled compiled = linked_ptx(nvrtc, source, file, recipe, target);
    headers.insert(headers.end(), compiled.headers.begin(), compiled.headers.end());
    ptx::Module module = ptx::parse(compiled.ptx);
    Signature theirs = reflect(module, nullptr);
    const TypeId shift = adopt_types(signature, std::move(theirs.types));
    ptx::mark_as_linked(module, file);
    for (const ptx::Declaration* variable : ptx::each<ptx::Declaration>(module.items)) {
      const std::string name = source_name(variable->name);
      const auto known = std::ranges::find_if(theirs.globals, [&](const Named& global) {
        return name == global.name || name == source_name(linked_symbol(file, global.name));
      });
      if (known != theirs.globals.end() && !variable->has(".extern")) {
        std::erase_if(signature.globals, [&](const Named& global) { return global.name == name; });
        signature.globals.push_back({name, known->type + shift});
      }
    }
  }
}

}  // namespace hone

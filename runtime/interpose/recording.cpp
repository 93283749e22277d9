#include "interpose/recording.hpp"

#include "hone/error.hpp"
#include "interpose/unit_store.hpp"
#include "model/codec.hpp"
#include "ptx/extract.hpp"
#include "ptx/parser.hpp"
#include "ptx/printer.hpp"
#include "source/gather.hpp"
#include "space/pins.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::string_view long_name(std::string_view option) {
  return option.substr(2, option.find('=') - 2);
}

/// Those that still count once there is PTX.
std::vector<std::string> assembler_options(std::vector<std::string> options) {
  std::erase_if(options, [](const std::string& option) {
    return !ptx::is_one_of(long_name(option), {"ptxas-options", "maxrregcount", "fmad"}) ||
           ptx::is_one_of(option, {"--maxrregcount=0", "--ptxas-options=-v"});
  });
  return options;
}

/// A source is used only where NVRTC makes nvcc's code of it, so an option that is missed here
/// costs variants and never results.
std::vector<std::string> front_end_options(const std::vector<std::string>& given) {
  std::vector<std::string> options;
  std::vector<std::string> to_translate;
  for (const std::string& option : given) {
    const std::string_view name = long_name(option);
    if (ptx::is_one_of(name, {"ftz", "prec-div", "prec-sqrt", "use_fast_math", "restrict",
                              "extra-device-vectorization"})) {
      options.push_back(option);
    } else if (ptx::is_one_of(name,
                              {"define-macro", "undefine-macro", "include-path", "system-include",
                               "pre-include", "std", "compiler-options", "extended-lambda",
                               "expt-extended-lambda", "expt-relaxed-constexpr"})) {
      to_translate.push_back(quote_flag(option));
    }
  }
  const Pins pins = pins_for(parse_flags(join(to_translate, " "), "nvcc's options"), "");
  options.insert(options.end(), pins.options.begin(), pins.options.end());
  return options;
}

/// Adds what NVRTC needs beside it to `options`.
std::optional<Source> gather_unit(const NvccCompile& compile, std::vector<std::string>& options) {
  try {
    const std::vector<std::string> own = front_end_options(compile.options);
    const auto text = read_file(compile.path);
    if (!text) {
      return std::nullopt;
    }
    Source source = gather_source({compile.path, *text, true}, own);
    std::ranges::remove_copy_if(own, std::back_inserter(options), is_gathered_option);
    return source;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::string record_unit(const NvccCompile& compile, bool embeds) {
  const std::vector<std::string> for_ptxas = assembler_options(compile.options);
  std::vector<std::string> options = for_ptxas;
  NvccUnit unit{.source = gather_unit(compile, options)};
  UnitIndex index{.path = compile.path};
  for (const auto& [arch, text] : compile.ptx) {
    const ptx::Module whole = ptx::parse(text);
    const ptx::Extractor extractor(whole);
    auto kernels = ptx::each<ptx::Function>(whole.items);
    std::erase_if(kernels, [](const ptx::Function* function) { return !function->is_kernel(); });
    std::map<std::string, int> namesakes;
    for (const ptx::Function* kernel : kernels) {
      ++namesakes[kernel_name(kernel->name)];
    }
    for (const ptx::Function* kernel : kernels) {
      const std::string& symbol = kernel->name;
      const ptx::Module own = extractor.extract(symbol);
      const std::string name = kernel_name(symbol);
      const std::vector<std::string> variables = ptx::program_variables(own);
      // A variant that is compiled from the source may have a const table's values in its code.
      const std::string hash = Hasher()
                                   .add(ptx::fingerprint(own))
                                   .add(ptx::fingerprint(extractor.initial_values(variables)))
                                   .add(for_ptxas)
                                   .digest();
      index.kernels.push_back(
          {symbol, arch, hash, kernel->parameter_sizes(), variables, ptx::obstacle_to_moving(own)});
      unit.kernels.push_back({ptx::print(own), symbol, arch, variables,
                              namesakes[name] > 1 ? overload_name(symbol) : name, options});
    }
  }
  if (embeds) {
    index.embedded = encode(unit);
  } else if (!unit.kernels.empty()) {
    keep_unit(unit, index);
  }
  return encode(index);
}

}  // namespace hone

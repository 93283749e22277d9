// NVRTC, with its results kept in the directory CACHING_NVRTC_DIR. The tests on the stand-in driver
// spend most of their time on the same few compiles, and each starts with an empty cache of hone's.

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include "cuda/nvrtc.hpp"
#include "support/hash.hpp"

#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

namespace {

namespace fs = std::filesystem;
using hone::cuda::read_output;

struct Results {
  std::string log;
  std::string symbol;
  std::string ptx;
  std::string cubin;
};

struct Program {
  nvrtcProgram real = nullptr;
  hone::Hasher inputs;
  std::string expression;  ///< hone asks for one name at most
  Results results;
};

Program& own(nvrtcProgram program) { return *reinterpret_cast<Program*>(program); }

fs::path real_library() {
  Dl_info where{};
  dladdr(reinterpret_cast<void*>(REAL(nvrtcVersion)), &where);
  return fs::canonical(where.dli_fname);
}

/// Of the files that a compile reads from disk, only the toolkit's are sure to stay as they are.
bool names_other_file(const std::string& option) {
  static const std::string toolkit = "-I" + real_library().parent_path().parent_path().string();
  return option.find('/') != std::string::npos && !option.starts_with(toolkit);
}

Results results_of(const Program& program, nvrtcResult result) {
  std::string log =
      read_output(program.real, REAL(nvrtcGetProgramLogSize), REAL(nvrtcGetProgramLog));
  if (result != NVRTC_SUCCESS) {
    return {log};
  }
  const char* symbol = "";
  if (!program.expression.empty()) {
    REAL(nvrtcGetLoweredName)(program.real, program.expression.c_str(), &symbol);
  }
  return {log, symbol, read_output(program.real, REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX)),
          read_output(program.real, REAL(nvrtcGetCUBINSize), REAL(nvrtcGetCUBIN))};
}

bool load(const std::string& path, Results& results) {
  std::ifstream file(path, std::ios::binary);
  for (std::string* part : {&results.log, &results.symbol, &results.ptx, &results.cubin}) {
    std::size_t size = 0;
    (file >> size).ignore();
    part->resize(size);
    file.read(part->data(), static_cast<std::streamsize>(size));
  }
  return file.good();
}

void store(const std::string& path, const Results& results) {
  const std::string partial = path + '.' + std::to_string(gettid());
  std::ofstream file(partial, std::ios::binary);
  for (const std::string* part : {&results.log, &results.symbol, &results.ptx, &results.cubin}) {
    file << part->size() << '\n' << *part;
  }
  if (file.flush()) {
    std::error_code ignored;  // another run may have emptied the directory
    fs::rename(partial, path, ignored);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
nvrtcResult nvrtcCreateProgram(nvrtcProgram* made, const char* source, const char* name, int count,
                               const char* const* headers, const char* const* header_names) {
  auto* const program = new Program;
  *made = reinterpret_cast<nvrtcProgram>(program);
  const fs::path library = real_library();
  program->inputs.add(library.string())
      .add(fs::last_write_time(library).time_since_epoch().count());
  program->inputs.add(source).add(name);
  for (int i = 0; i < count; ++i) {
    program->inputs.add(header_names[i]).add(headers[i]);
  }
  return REAL(nvrtcCreateProgram)(&program->real, source, name, count, headers, header_names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  const nvrtcResult result = REAL(nvrtcDestroyProgram)(&own(*program).real);
  delete &own(*program);
  return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  own(program).expression = expression;
  own(program).inputs.add(expression);
  return REAL(nvrtcAddNameExpression)(own(program).real, expression);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char* const* options) {
  Program& program = own(handle);
  std::for_each_n(options, count, [&](const char* option) { program.inputs.add(option); });
  const char* const directory = std::getenv("CACHING_NVRTC_DIR");
  std::string path;
  if (directory != nullptr && std::none_of(options, options + count, names_other_file)) {
    path = fs::path(directory) / program.inputs.digest();
    if (load(path, program.results)) {
      return NVRTC_SUCCESS;
    }
  }
  const nvrtcResult result = REAL(nvrtcCompileProgram)(program.real, count, options);
  program.results = results_of(program, result);
  if (result == NVRTC_SUCCESS && !path.empty()) {
    store(path, program.results);
  }
  return result;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* /*expression*/,
                                const char** symbol) {
  *symbol = own(program).results.symbol.c_str();
  return NVRTC_SUCCESS;
}

#define GETTERS(name, member)                                       \
  nvrtcResult name##Size(nvrtcProgram program, std::size_t* size) { \
    *size = own(program).results.member.size();                     \
    return NVRTC_SUCCESS;                                           \
  }                                                                 \
  nvrtcResult name(nvrtcProgram program, char* data) {              \
    own(program).results.member.copy(data, std::string::npos);      \
    return NVRTC_SUCCESS;                                           \
  }
GETTERS(nvrtcGetProgramLog, log)
GETTERS(nvrtcGetPTX, ptx)
GETTERS(nvrtcGetCUBIN, cubin)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

// NVRTC, with its results kept in the directory CACHING_NVRTC_DIR. The tests on the stand-in driver
// spend most of their time on the same few compiles, and each starts with an empty cache of hone's.

#include <dlfcn.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))

namespace {

namespace fs = std::filesystem;

struct Results {
  std::string log;
  std::string symbol;
  std::string ptx;
  std::string cubin;
};

struct Program {
  nvrtcProgram real = nullptr;
  std::string inputs;
  std::string expression;  ///< hone asks for one name at most
  Results results;

  void add_input(const std::string& text) { inputs += text + '\0'; }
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

std::string fetch(nvrtcProgram program, auto get_size, auto get) {
  std::size_t size = 0;
  std::string data(get_size(program, &size) == NVRTC_SUCCESS ? size : 0, '\0');
  if (!data.empty()) {
    get(program, data.data());
  }
  return data;
}

Results results_of(const Program& program, nvrtcResult result) {
  std::string log = fetch(program.real, REAL(nvrtcGetProgramLogSize), REAL(nvrtcGetProgramLog));
  if (result != NVRTC_SUCCESS) {
    return {log};
  }
  const char* symbol = "";
  if (!program.expression.empty()) {
    REAL(nvrtcGetLoweredName)(program.real, program.expression.c_str(), &symbol);
  }
  return {log, symbol, fetch(program.real, REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX)),
          fetch(program.real, REAL(nvrtcGetCUBINSize), REAL(nvrtcGetCUBIN))};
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
  program->add_input(real_library());
  program->add_input(
      std::to_string(fs::last_write_time(real_library()).time_since_epoch().count()));
  program->add_input(source);
  program->add_input(name);
  for (int i = 0; i < count; ++i) {
    program->add_input(header_names[i]);
    program->add_input(headers[i]);
  }
  return REAL(nvrtcCreateProgram)(&program->real, source, name, count, headers, header_names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  const nvrtcResult result = REAL(nvrtcDestroyProgram)(&own(*program).real);
  delete &own(*program);
  return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  own(program).add_input(own(program).expression = expression);
  return REAL(nvrtcAddNameExpression)(own(program).real, expression);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char* const* options) {
  Program& program = own(handle);
  std::for_each_n(options, count, [&](const char* option) { program.add_input(option); });
  const char* const directory = std::getenv("CACHING_NVRTC_DIR");
  std::string path;
  if (directory != nullptr && std::none_of(options, options + count, names_other_file)) {
    path = fs::path(directory) /
           std::to_string(XXH3_64bits(program.inputs.data(), program.inputs.size()));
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

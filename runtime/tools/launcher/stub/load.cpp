#include <dlfcn.h>
#include <sys/auxv.h>

#include <cerrno>
#include <cstdlib>

#include "tools/launcher/stub/stub.hpp"

// Before glibc 2.34 these are in libdl, which a link line need not name.
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlerror

namespace hone_stub {
namespace {

using Entry = const HoneInterposer* (*)();

// Pointers in data, since any other reference may resize the linkage table, and so move the
// program's code, which follows it. The static CUDA runtime already calls all else that the stub
// does.
const volatile struct {
  decltype(&dlopen) open;
  decltype(&dlsym) find;
  decltype(&dlerror) take_error;
  decltype(&getauxval) auxiliary_value;
} libc{dlopen, dlsym, dlerror, getauxval};

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_off(const char* mode) {
  while (is_blank(*mode)) {
    ++mode;
  }
  for (const char* letter = "off"; *letter != 0; ++letter, ++mode) {
    if ((*mode | ('a' - 'A')) != *letter) {
      return false;
    }
  }
  while (is_blank(*mode)) {
    ++mode;
  }
  return *mode == 0;
}

Entry find_entry(const char* path) {
  void* const library = libc.open(path, RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? reinterpret_cast<Entry>(libc.find(library, "hone_interposer_v2"))
                            : nullptr;
}

// Its dlopen would load a second C library, with which libhone crashes.
bool is_static_program() { return libc.auxiliary_value(AT_BASE) == 0; }

const HoneInterposer* ask_libhone() {
  const char* const mode = std::getenv("HONE_MODE");
  if ((mode != nullptr && is_off(mode)) || libc.auxiliary_value(AT_SECURE) != 0 ||
      is_static_program() || libc.open == nullptr || libc.find == nullptr ||
      libc.take_error == nullptr) {
    return nullptr;
  }
  Entry entry = find_entry(index_start() + payload.index_bytes);
  if (entry == nullptr) {
    entry = find_entry("libhone.so.1");
  }
  const HoneInterposer* const answer = entry != nullptr ? entry() : nullptr;
  libc.take_error();
  return answer;
}

}  // namespace

const HoneInterposer not_loaded{};
const HoneInterposer* loaded = &not_loaded;

const char* index_start() { return reinterpret_cast<const char*>(&payload + 1); }

// Threads that race here get the same answer. A lock could deadlock with the loader's own.
const HoneInterposer* load() {
  const int error = errno;
  const HoneInterposer* const answer = ask_libhone();
  __atomic_store_n(&loaded, answer, __ATOMIC_RELEASE);
  errno = error;
  return answer;
}

}  // namespace hone_stub

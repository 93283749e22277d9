#include "tools/launcher/stub/stub.hpp"

namespace hone_stub {
namespace {

int after_change(const void* kernel, int result) {
  if (const HoneInterposer* const hone = interposer(); hone != nullptr && result == success) {
    hone->attributes_changed(kernel);
  }
  return result;
}

}  // namespace

HONE_WRAP(int, cudaFuncSetAttribute, const void* kernel, int attribute, int value) {
  return after_change(kernel, __real_cudaFuncSetAttribute(kernel, attribute, value));
}

HONE_WRAP(int, cudaFuncSetCacheConfig, const void* kernel, int preference) {
  return after_change(kernel, __real_cudaFuncSetCacheConfig(kernel, preference));
}

HONE_WRAP(int, cudaDeviceReset, void) {
  if (const HoneInterposer* const hone = interposer()) {
    hone->before_reset();
  }
  return __real_cudaDeviceReset();
}

}  // namespace hone_stub

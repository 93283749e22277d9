#include "tools/launcher/stub/stub.hpp"

namespace hone_stub {

HONE_WRAP(int, cudaGetKernel, void** handle, const void* host_function) {
  const int result = __real_cudaGetKernel(handle, host_function);
  if (const HoneInterposer* const hone = interposer(); hone != nullptr && result == success) {
    hone->add_handle(*handle, host_function);
  }
  return result;
}

}  // namespace hone_stub

#include "tools/launcher/stub/launch.hpp"

// What <<<>>> becomes in CUDA 13.
namespace hone_stub {

HONE_WRAP(int, __cudaGetKernel, void** handle, const void* host_function) {
  const int result = __real___cudaGetKernel(handle, host_function);
  if (const HoneInterposer* const hone = interposer(); hone != nullptr && result == success) {
    hone->add_handle(*handle, host_function);
  }
  return result;
}

HONE_WRAP_LAUNCH(__cudaLaunchKernel, hone_launch_ordinary, DefaultStream::legacy)
HONE_WRAP_LAUNCH(__cudaLaunchKernel_ptsz, hone_launch_ordinary, DefaultStream::per_thread)

}  // namespace hone_stub

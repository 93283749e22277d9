#include "tools/launcher/stub/launch.hpp"

namespace hone_stub {

HONE_WRAP_LAUNCH(cudaLaunchKernel, hone_launch_ordinary, DefaultStream::legacy)
HONE_WRAP_LAUNCH(cudaLaunchKernel_ptsz, hone_launch_ordinary, DefaultStream::per_thread)
HONE_WRAP_LAUNCH(cudaLaunchCooperativeKernel, hone_launch_cooperative, DefaultStream::legacy)
HONE_WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz, hone_launch_cooperative,
                 DefaultStream::per_thread)

}  // namespace hone_stub

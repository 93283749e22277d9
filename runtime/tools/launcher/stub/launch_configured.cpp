#include "tools/launcher/stub/launch.hpp"

namespace hone_stub {
namespace {

/// cudaLaunchConfig_t
struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  void* stream;
  void* attributes;
  unsigned attribute_count;
};

using ConfiguredDoor = int(void* configuration, const void* kernel, void** arguments);

template <ConfiguredDoor* Real>
int repeat_configured(const HoneLaunch* launch) {
  return Real(given(launch), launch->kernel, launch->arguments);
}

template <ConfiguredDoor* Real>
int launch(void* configuration, const void* kernel, void** arguments, DefaultStream meaning) {
  const HoneInterposer* const hone = interposer();
  if (hone == nullptr || configuration == nullptr) {
    return Real(configuration, kernel, arguments);
  }
  const auto& asked = *static_cast<const Configuration*>(configuration);
  const Call call{{kernel,
                   {asked.grid.x, asked.grid.y, asked.grid.z},
                   {asked.block.x, asked.block.y, asked.block.z},
                   asked.shared_bytes,
                   driver_stream(asked.stream, meaning),
                   arguments,
                   asked.attribute_count == 0 ? hone_launch_ordinary : hone_launch_with_attributes,
                   repeat_configured<Real>},
                  configuration};
  return hone->launch(&call.launch);
}

}  // namespace

HONE_WRAP(int, cudaLaunchKernelExC, void* configuration, const void* kernel, void** arguments) {
  return launch<__real_cudaLaunchKernelExC>(configuration, kernel, arguments,
                                            DefaultStream::legacy);
}

HONE_WRAP(int, cudaLaunchKernelExC_ptsz, void* configuration, const void* kernel,
          void** arguments) {
  return launch<__real_cudaLaunchKernelExC_ptsz>(configuration, kernel, arguments,
                                                 DefaultStream::per_thread);
}

}  // namespace hone_stub

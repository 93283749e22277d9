#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "cuda/nvrtc.hpp"
#include "ipc/channel.hpp"
#include "worker/protocol.hpp"

namespace hone {

/// What a worker does with each request. Its first makes it a compile worker or a trial worker.
class Handlers {
 public:
  /// The reply's payload.
  [[nodiscard]] std::string answer(const ipc::Message& request);

  /// Removes what a compile under way has put on disk. Any thread may call it.
  void clean_up();
  /// The most memory that this process may take; 0 for any. Any thread may call it.
  [[nodiscard]] std::uint64_t max_bytes() const { return max_bytes_; }

 private:
  Toolchain handle(const protocol::LoadCompiler& request);
  Signature handle(const protocol::Describe& request);
  std::vector<std::string> handle(const protocol::ListKernels& request);
  Build handle(const protocol::Compile& request);
  Build handle(const protocol::Assemble& request);
  bool handle(const protocol::MakeContext& request);
  bool handle(const protocol::OpenSnapshot& request, const Descriptor& snapshot);
  Reference handle(const protocol::Prepare& request);
  Reference handle(const protocol::Perturb& request);
  bool handle(const protocol::TryBatching& request);
  Measurement handle(const protocol::RunTrial& request);

  std::optional<cuda::Nvrtc> nvrtc_;
  std::vector<cuda::AddressRange> reserved_;
  std::optional<Bench> bench_;
  std::mutex mutex_;
  std::string scratch_;
  std::atomic<std::uint64_t> max_bytes_ = 0;
};

}  // namespace hone

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cuda/driver.hpp"
#include "model/architecture.hpp"
#include "support/deadline.hpp"

namespace hone::cuda {

struct Device {
  CUdevice handle = 0;
  std::string name;
  std::string uuid;  ///< its hash, which is the same in every process
  Architecture architecture;
  int multiprocessors = 0;
  /// Why a second process cannot safely use it; empty if one can.
  std::string unshareable;
  std::string visible_name;  ///< as CUDA_VISIBLE_DEVICES takes it
};

[[nodiscard]] std::vector<Device> devices();

/// The device of the current context, or device 0. It makes no context.
[[nodiscard]] Device current_device();

void use_primary_context(CUdevice device);

/// A context's number is never used again, even where its handle is.
[[nodiscard]] std::optional<std::uint64_t> current_context();
/// Makes device 0's primary context current if none is.
[[nodiscard]] std::uint64_t enter_context();

/// Also true for the default stream while a stream that it would wait for is being captured.
[[nodiscard]] inline bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return driver().stream_is_capturing(stream, &status) == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// The legacy stream cannot be, so its launches are spared the question.
[[nodiscard]] inline bool is_captured(CUstream stream) {
  return stream != nullptr && is_capturing(stream);
}

/// Whether all its work is done. False during a capture.
[[nodiscard]] bool is_idle(CUstream stream);

/// Waits until the work that the stream has now is done, or has faulted. False if that takes
/// longer.
[[nodiscard]] bool drains_within(CUstream stream, Seconds patience);

/// Whose memory an address is.
enum class Place : std::uint8_t { nowhere, here, pinned, peer };
[[nodiscard]] Place place_of(CUdeviceptr address, CUdevice device);

/// While another thread captures a graph, the driver bans allocation on threads without this.
class RelaxedCapture {
 public:
  RelaxedCapture() { driver().exchange_capture_mode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { driver().exchange_capture_mode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace hone::cuda

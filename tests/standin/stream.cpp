// Streams and events. Work runs as it is submitted, so there is never anything to wait for.

#include "standin/stream.hpp"

#include <optional>
#include <vector>

#include "standin/context.hpp"
#include "standin/memory/memory.hpp"
#include "standin/settings.hpp"

namespace standin {
namespace {

struct Stream {
  unsigned long long context_id = 0;
  bool capturing = false;
};

struct Captures {
  int count = 0;
  bool are_spoilt = false;
};

using HostFunctions = std::vector<std::pair<CUhostFn, void*>>;

struct Event {
  unsigned long long context_id = 0;
  bool timed = true;
  std::optional<double> time_us;
};

thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
thread_local Stream per_thread_stream;

bool is_legacy(CUstream stream) { return stream == nullptr || stream == CU_STREAM_LEGACY; }

Stream& stream_at(CUstream stream) {
  return stream == CU_STREAM_PER_THREAD ? per_thread_stream
                                        : the<Handles<Stream>>().in_current_context(stream);
}

double time_of(CUevent handle) {
  const Event& event = the<Handles<Event>>().at(handle);
  require(event.timed && event.time_us.has_value(), CUDA_ERROR_INVALID_HANDLE);
  return event.time_us.value_or(0);
}

void run_host_functions() {
  for (const auto& [function, data] : std::exchange(the<HostFunctions>(), {})) {
    function(data);
  }
}

}  // namespace

void forbid_beside_a_capture() {
  if (the<Captures>().count != 0 && capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL) {
    the<Captures>().are_spoilt = true;
    throw Failure{CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED};
  }
}

bool runs_work(CUstream stream) {
  current_context();
  if (!the<HostFunctions>().empty() && !settings::busy()) {
    run_host_functions();
  }
  return is_legacy(stream) || !stream_at(stream).capturing;
}

void api::stream_create(CUstream* stream, unsigned flags) {
  require(flags <= CU_STREAM_NON_BLOCKING);
  the<Handles<Stream>>().add(stream, {});
}

void api::stream_destroy(CUstream stream) { the<Handles<Stream>>().erase(stream); }

void api::stream_synchronize(CUstream stream) {
  require(runs_work(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  forbid_beside_a_capture();
  run_host_functions();
}

void api::stream_query(CUstream stream) {
  require(runs_work(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  forbid_beside_a_capture();
  require(!settings::busy(), CUDA_ERROR_NOT_READY);
}

void api::launch_host_function(CUstream stream, CUhostFn function, void* data) {
  if (runs_work(stream)) {
    the<HostFunctions>().emplace_back(function, data);
  }
  if (!settings::busy()) {
    run_host_functions();
  }
}

void api::stream_wait_value(CUstream stream, CUdeviceptr address, cuuint32_t /*value*/,
                            unsigned /*flags*/) {
  static_cast<void>(runs_work(stream));
  require(address % sizeof(cuuint32_t) == 0 && accessible_bytes(address) >= sizeof(cuuint32_t));
}

void api::stream_is_capturing(CUstream stream, CUstreamCaptureStatus* status) {
  give(status, runs_work(stream) ? CU_STREAM_CAPTURE_STATUS_NONE : CU_STREAM_CAPTURE_STATUS_ACTIVE);
}

void api::begin_capture(CUstream stream, CUstreamCaptureMode /*mode*/) {
  require(!is_legacy(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  require(runs_work(stream), CUDA_ERROR_ILLEGAL_STATE);
  stream_at(stream).capturing = true;
  ++the<Captures>().count;
}

void api::end_capture(CUstream stream, CUgraph* graph) {
  require(!runs_work(stream), CUDA_ERROR_ILLEGAL_STATE);
  stream_at(stream).capturing = false;
  --the<Captures>().count;
  require(!std::exchange(the<Captures>().are_spoilt, false), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  give(graph, nullptr);
}

void api::exchange_capture_mode(CUstreamCaptureMode* mode) {
  require(mode != nullptr);
  std::swap(*mode, capture_mode);
}

void api::event_create(CUevent* event, unsigned flags) {
  the<Handles<Event>>().add(event, {.timed = (flags & CU_EVENT_DISABLE_TIMING) == 0});
}

void api::event_destroy(CUevent event) { the<Handles<Event>>().erase(event); }

void api::event_record(CUevent handle, CUstream stream) {
  Event& event = the<Handles<Event>>().in_current_context(handle);
  if (runs_work(stream)) {
    event.time_us = current_context().clock_us;
    current_context().ends_in_kernel = false;
  }
}

void api::event_query(CUevent handle) {
  static_cast<void>(the<Handles<Event>>().at(handle));
  require(!settings::busy(), CUDA_ERROR_NOT_READY);
}

// The event may be another context's.
void api::stream_wait_event(CUstream stream, CUevent handle, unsigned flags) {
  static_cast<void>(runs_work(stream));
  static_cast<void>(the<Handles<Event>>().at(handle));
  require(flags == 0);
}

void api::event_elapsed(float* milliseconds, CUevent start, CUevent end) {
  current_context();
  give(milliseconds, (time_of(end) - time_of(start)) / 1000);
}

}  // namespace standin

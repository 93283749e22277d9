#include "cuda/driver_fixture.hpp"

namespace hone::test {
namespace {

class StreamContract : public DriverTest {
 protected:
  void SetUp() override {
    DriverTest::SetUp();
    if (!IsSkipped()) {
      ok(cu().stream_create(&stream, CU_STREAM_NON_BLOCKING));
      ok(cu().event_create(&start, CU_EVENT_DEFAULT));
      ok(cu().event_create(&end, CU_EVENT_DEFAULT));
    }
  }

  void TearDown() override {
    if (stream != nullptr) {
      EXPECT_EQ(cu().event_destroy(start), CUDA_SUCCESS);
      EXPECT_EQ(cu().event_destroy(end), CUDA_SUCCESS);
      EXPECT_EQ(cu().stream_destroy(stream), CUDA_SUCCESS);
    }
    DriverTest::TearDown();
  }

  [[nodiscard]] CUstreamCaptureStatus capture_status() const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    ok(cu().stream_is_capturing(stream, &status));
    return status;
  }

  CUstream stream = nullptr;
  CUevent start = nullptr;
  CUevent end = nullptr;
};

TEST_F(StreamContract, EventsTimeWorkQueuedBehindAGate) {
  const LoadedKernel increment = load_test_kernel("increment");
  const CUdeviceptr data = on_device({0});
  void* pinned = nullptr;
  ok(cu().host_allocate(&pinned, sizeof(unsigned), CU_MEMHOSTALLOC_DEVICEMAP));
  auto* const flag = static_cast<volatile unsigned*>(pinned);
  *flag = 0;
  CUdeviceptr gate = 0;
  ok(cu().host_device_pointer(&gate, pinned, 0));
  // A first launch may load code, which would wait for the closed gate.
  ok(increment.launch({.stream = stream}, data, 1));
  ok(cu().stream_synchronize(stream));

  EXPECT_EQ(cu().stream_wait_value(stream, gate, 1, CU_STREAM_WAIT_VALUE_GEQ), CUDA_SUCCESS);
  EXPECT_EQ(cu().event_record(start, stream), CUDA_SUCCESS);
  for (int i = 0; i < 20; ++i) {
    EXPECT_EQ(increment.launch({.stream = stream}, data, 1), CUDA_SUCCESS);
  }
  EXPECT_EQ(cu().event_record(end, stream), CUDA_SUCCESS);
  *flag = 1;
  ok(cu().stream_synchronize(stream));

  float milliseconds = 0;
  EXPECT_EQ(cu().event_elapsed(&milliseconds, start, end), CUDA_SUCCESS);
  EXPECT_GT(milliseconds, 0);
  EXPECT_EQ(download(data, 1), Floats{21});
  ok(cu().host_free(pinned));
}

TEST_F(StreamContract, UnrecordedEventHasNoTime) {
  ok(cu().event_record(start, stream));
  ok(cu().stream_synchronize(stream));
  float milliseconds = 0;
  EXPECT_EQ(cu().event_elapsed(&milliseconds, start, end), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(StreamContract, CapturingStreamSaysSoAndRunsNothing) {
  const LoadedKernel increment = load_test_kernel("increment");
  const CUdeviceptr data = on_device({0});
  EXPECT_EQ(capture_status(), CU_STREAM_CAPTURE_STATUS_NONE);

  ok(extra_driver().begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_EQ(capture_status(), CU_STREAM_CAPTURE_STATUS_ACTIVE);
  EXPECT_EQ(increment.launch({.stream = stream}, data, 1), CUDA_SUCCESS);
  CUgraph graph = nullptr;
  ok(extra_driver().end_capture(stream, &graph));

  EXPECT_EQ(capture_status(), CU_STREAM_CAPTURE_STATUS_NONE);
  ok(cu().stream_synchronize(stream));
  EXPECT_EQ(download(data, 1), Floats{0});
}

TEST_F(StreamContract, ExchangingTheCaptureModeGivesThePreviousOne) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  ok(cu().exchange_capture_mode(&mode));
  EXPECT_EQ(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
  ok(cu().exchange_capture_mode(&mode));
  EXPECT_EQ(mode, CU_STREAM_CAPTURE_MODE_RELAXED);
}

}  // namespace
}  // namespace hone::test

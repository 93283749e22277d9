#include <algorithm>
#include <array>

#include "standin/api.hpp"

namespace standin {
namespace {

struct ErrorText {
  CUresult result;
  const char* name;
  const char* text;
};

#define STANDIN_ERROR(name, text) \
  ErrorText { CUDA_ERROR_##name, "CUDA_ERROR_" #name, text }

constexpr std::array errors{
    ErrorText{CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    STANDIN_ERROR(INVALID_VALUE, "invalid argument"),
    STANDIN_ERROR(OUT_OF_MEMORY, "out of memory"),
    STANDIN_ERROR(NOT_INITIALIZED, "initialization error"),
    STANDIN_ERROR(DEINITIALIZED, "driver shutting down"),
    STANDIN_ERROR(DEVICE_UNAVAILABLE, "the device is busy or unavailable"),
    STANDIN_ERROR(NO_DEVICE, "no CUDA-capable device is detected"),
    STANDIN_ERROR(INVALID_DEVICE, "invalid device ordinal"),
    STANDIN_ERROR(INVALID_IMAGE, "device kernel image is invalid"),
    STANDIN_ERROR(INVALID_CONTEXT, "invalid device context"),
    STANDIN_ERROR(NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"),
    STANDIN_ERROR(OPERATING_SYSTEM, "OS call failed"),
    STANDIN_ERROR(INVALID_HANDLE, "invalid resource handle"),
    STANDIN_ERROR(ILLEGAL_STATE, "the operation cannot be performed in the present state"),
    STANDIN_ERROR(NOT_FOUND, "named symbol not found"),
    STANDIN_ERROR(ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    STANDIN_ERROR(LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    STANDIN_ERROR(CONTEXT_IS_DESTROYED, "context is destroyed"),
    STANDIN_ERROR(LAUNCH_FAILED, "unspecified launch failure"),
    STANDIN_ERROR(NOT_SUPPORTED, "operation not supported"),
    STANDIN_ERROR(STREAM_CAPTURE_UNSUPPORTED, "operation not permitted when stream is capturing"),
    STANDIN_ERROR(UNKNOWN, "unknown error"),
};

void give_text(CUresult result, const char* ErrorText::*field, const char** text) {
  const auto* const found = std::ranges::find(errors, result, &ErrorText::result);
  give(text, found != errors.end() ? found->*field : nullptr);
  require(*text != nullptr);
}

}  // namespace

void api::error_name(CUresult result, const char** name) {
  give_text(result, &ErrorText::name, name);
}

void api::error_string(CUresult result, const char** text) {
  give_text(result, &ErrorText::text, text);
}

}  // namespace standin

/* What the stub in each object of `hone nvcc` and libhone say to one another. Built programs hold
   these layouts, so a change needs a new name for the entry. Every int result is a cudaError_t,
   unless its comment says otherwise. */
#ifndef HONE_INTERPOSE_ABI_H
#define HONE_INTERPOSE_ABI_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* libhone need not hear of a copy that begins this far into a variable. */
#define HONE_FOLLOWED_BYTES 512U

/* One compiled source file. It stays where it is until remove_unit. */
struct HoneUnit {
  /* What record_unit() returned. */
  const void* index;
  size_t index_bytes;
  /* cudaGetFuncBySymbol of the unit's own runtime. A failure leaves no error for cudaGetLastError
     that was not there before. */
  int (*find_function)(void** function, const void* host_function);
};

enum HoneLaunchKind {
  hone_launch_ordinary,
  hone_launch_cooperative,
  hone_launch_with_attributes /* cudaLaunchKernelExC, with one or more */
};

struct HoneLaunch {
  const void* kernel; /* a host function, or a handle from add_handle */
  unsigned grid[3];
  unsigned block[3];
  size_t shared_bytes;
  void* stream; /* as the driver names it: the per-thread default stream is never null */
  void** arguments;
  int kind;
  /* Makes the very call that the program made. */
  int (*plain)(const struct HoneLaunch* launch);
};

struct HoneInterposer {
  /* `fatbin` is the image that the unit gave __cudaRegisterFatBinary, without its wrapper. It is
     null under -rdc=true. */
  void (*add_kernel)(const struct HoneUnit* unit, const void* host_function, const char* symbol,
                     const void* fatbin);
  /* What __cudaGetKernel or cudaGetKernel has answered. */
  void (*add_handle)(const void* handle, const void* host_function);
  /* At dlclose or exit. Launches may still follow. */
  void (*remove_unit)(const struct HoneUnit* unit);
  int (*launch)(const struct HoneLaunch* launch);
  /* After cudaFuncSetAttribute or cudaFuncSetCacheConfig. */
  void (*attributes_changed)(const void* kernel);
  /* After an allocation has failed for want of memory. Not 0 if it is worth another try. */
  int (*release_memory)(void); /* NOLINT(modernize-redundant-void-arg) */
  /* Before cudaDeviceReset. */
  void (*before_reset)(void); /* NOLINT(modernize-redundant-void-arg) */
  /* After cudaMemcpyToSymbol or its Async form, but not each of many to one place. It has the
     variable's address on the GPU. `source` is null if the copy said that it is from the device. */
  void (*variable_written)(const void* variable, size_t offset, const void* source, size_t bytes);
};

/* libhone's one entry for the stub. It does not call the driver. Null leaves the program plain. */
const struct HoneInterposer* hone_interposer_v2(void); /* NOLINT(modernize-redundant-void-arg) */

#ifdef __cplusplus
}
#endif

#endif

#pragma once

// With this header first, an ordinary .cu file compiles as host C++. The one thing that it cannot
// express is `extern __shared__`, which HostKernels.cmake rewrites.

// NOLINTBEGIN: the names are CUDA's.
#include <stdio.h>
#include <time.h>

#include "standin/host/registry.hpp"
#include "standin/host/shim_maths.hpp"
#include "standin/host/thread.hpp"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))

inline constexpr const standin::Dim3& threadIdx = standin::position.thread;
inline constexpr const standin::Dim3& blockIdx = standin::position.block;
inline constexpr const standin::Dim3& blockDim = standin::position.block_size;
inline constexpr const standin::Dim3& gridDim = standin::position.grid_size;
inline constexpr int warpSize = 32;
using dim3 = standin::Dim3;

// clang-format off
#define STANDIN_VECTORS(name, T)                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                  \
  struct name##3 { T x, y, z; };                                                      \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };       \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                          \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                  \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
STANDIN_VECTORS(float, float)
STANDIN_VECTORS(double, double)
STANDIN_VECTORS(int, int)
STANDIN_VECTORS(uint, unsigned)
STANDIN_VECTORS(short, short)
STANDIN_VECTORS(ushort, unsigned short)
STANDIN_VECTORS(char, signed char)
STANDIN_VECTORS(uchar, unsigned char)
#undef STANDIN_VECTORS

// Threads switch only where they wait, so a plain update is atomic.
#define STANDIN_ATOMIC(name, result)                     \
  template <class T>                                     \
  T name(T* address, std::type_identity_t<T> value) {    \
    const T old = *address;                              \
    *address = (result);                                 \
    return old;                                          \
  }
STANDIN_ATOMIC(atomicAdd, old + value)
STANDIN_ATOMIC(atomicSub, old - value)
STANDIN_ATOMIC(atomicExch, value)
STANDIN_ATOMIC(atomicMin, min(old, value))
STANDIN_ATOMIC(atomicMax, max(old, value))
STANDIN_ATOMIC(atomicAnd, old & value)
STANDIN_ATOMIC(atomicOr, old | value)
STANDIN_ATOMIC(atomicXor, old ^ value)
STANDIN_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
#undef STANDIN_ATOMIC
// clang-format on

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return atomicExch(address, *address == expected ? value : *address);
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int x) {
  return *static_cast<T*>(standin::texel(texture, x * sizeof(T), 0));
}
template <class T>
T tex2D(cudaTextureObject_t texture, float x, float y) {
  return *static_cast<T*>(standin::texel(texture, static_cast<int>(x) * sizeof(T), y));
}
template <class T>
void surf2Dread(T* value, cudaSurfaceObject_t surface, int byte, int y) {
  *value = *static_cast<T*>(standin::texel(surface, byte, y));
}
template <class T>
void surf2Dwrite(T value, cudaSurfaceObject_t surface, int byte, int y) {
  *static_cast<T*>(standin::texel(surface, byte, y)) = value;
}

inline void __threadfence() {}
inline void __threadfence_block() {}
[[noreturn]] inline void __trap() { standin::trap(); }

inline void __syncthreads() { standin::meet_block(false); }
inline int __syncthreads_count(int vote) { return standin::meet_block(vote != 0); }
inline int __syncthreads_or(int vote) { return standin::meet_block(vote != 0) != 0; }
inline int __syncthreads_and(int vote) { return standin::meet_block(vote == 0) == 0; }
inline void __syncwarp(unsigned = ~0U) { standin::meet_warp(0); }

inline unsigned __ballot_sync(unsigned mask, int vote) {
  const standin::WarpValues& warp = standin::meet_warp(vote != 0);
  unsigned votes = 0;
  for (int lane = 0; lane < warpSize; ++lane) {
    votes |= static_cast<unsigned>(warp.values[lane] != 0) << lane;
  }
  return votes & warp.lanes & mask;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

namespace standin {

inline int lane_within(int width) { return thread_rank() % width; }

/// The value of lane `source` of this lane's group; its own where there is no such lane.
template <class T>
T shuffle(T value, int source, int width) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  const WarpValues& warp = meet_warp(bits);
  const int lane = lane_within(warpSize) - lane_within(width) + source;
  if (source >= 0 && source < width && (warp.lanes >> lane & 1U) != 0) {
    std::memcpy(&value, &warp.values[lane], sizeof value);
  }
  return value;
}

}  // namespace standin

template <class T>
T __shfl_sync(unsigned, T value, int lane, int width = warpSize) {
  return standin::shuffle(value, lane & (width - 1), width);
}
template <class T>
T __shfl_up_sync(unsigned, T value, int delta, int width = warpSize) {
  return standin::shuffle(value, standin::lane_within(width) - delta, width);
}
template <class T>
T __shfl_down_sync(unsigned, T value, int delta, int width = warpSize) {
  return standin::shuffle(value, standin::lane_within(width) + delta, width);
}
template <class T>
T __shfl_xor_sync(unsigned, T value, int bits, int width = warpSize) {
  return standin::shuffle(value, standin::lane_within(width) ^ bits, width);
}
// NOLINTEND

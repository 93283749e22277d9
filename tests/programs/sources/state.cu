// Keeps state in every way that a CUDA program can, changes it between launches, and prints a
// checksum after each part.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

constexpr int size = 1 << 16;
constexpr int threads = 256;
constexpr int blocks = size / threads;

struct Settings {
  float scale;
  const float* table;
};

__constant__ float weights[4] = {1, 2, 3, 4};
__constant__ Settings settings;
static __device__ float offset;
__device__ unsigned calls;
__device__ float totals[size];
__managed__ int shift;

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ __noinline__ float weight(int i) { return weights[i % 4]; }

__global__ void weigh(float* data, int n) {
  if (const int i = thread_index(); i < n) {
    data[i] = data[i] / (1 + weight(i)) + offset + settings.scale * settings.table[i];
  }
}

__global__ void count(const float* data, int n) {
  static unsigned own_calls;
  if (const int i = thread_index(); i < n) {
    totals[i] += data[i] * 0.3F;
    if (i == 0) {
      calls += ++own_calls;
    }
  }
}

__global__ void add_shift(float* data, int n) {
  if (const int i = thread_index(); i < n) {
    data[i] += shift;
  }
}

__global__ void report_last(float* data, float* pinned, int n) {
  if (const int i = thread_index(); i < n) {
    data[i] *= 0.7F;
    if (i == n - 1) {
      *pinned += data[i];
    }
  }
}

// It may be given the very variable that it names.
__global__ void add_totals(float* data, int n) {
  if (const int i = thread_index(); i < n) {
    data[i] += 1;
    data[i] += totals[i];
  }
}

template <class Body>
__global__ void each(int n, Body body) {
  if (const int i = thread_index(); i < n) {
    body(i);
  }
}

__global__ void reverse(float* data, signed char sign, short step, double factor) {
  extern __shared__ float tile[];
  tile[threadIdx.x * step] = data[thread_index()];
  __syncthreads();
  data[thread_index()] = sign * factor * tile[(blockDim.x - 1 - threadIdx.x) * step];
}

__global__ void rotate(float* data) {
  const float next = data[(thread_index() + threads) % (gridDim.x * threads)];
  cooperative_groups::this_grid().sync();
  data[thread_index()] = next;
}

__device__ void add_place_in_cluster(float* data) {
#if __CUDA_ARCH__ >= 900
  data[thread_index()] += cooperative_groups::this_cluster().block_rank();
#endif
  data[thread_index()] *= 0.9F;
}

__global__ void in_given_clusters(float* data) { add_place_in_cluster(data); }

#if __CUDA_ARCH__ >= 900
#define OWN_CLUSTERS __cluster_dims__(4)
#else
#define OWN_CLUSTERS
#endif
__global__ void OWN_CLUSTERS in_own_clusters(float* data) { add_place_in_cluster(data); }

void show(const char* part, const float* data) {
  std::vector<std::uint32_t> bits(size);
  cudaDeviceSynchronize();
  cudaMemcpy(bits.data(), data, size * sizeof(float), cudaMemcpyDeviceToHost);
  std::uint64_t hash = 0;
  for (const std::uint32_t word : bits) {
    hash = hash * 1099511628211U + word;
  }
  std::printf("%s %llx error %d\n", part, static_cast<unsigned long long>(hash),
              cudaGetLastError());
}

float* ramp() {
  float* data = nullptr;
  cudaMalloc(&data, size * sizeof(float));
  each<<<blocks, threads>>>(size, [=] __device__(int i) { data[i] = 0.1F + 0.001F * i; });
  return data;
}

void use_variables(float* data) {
  const Settings chosen{0.7F, ramp()};
  cudaMemcpyToSymbol(settings, &chosen, sizeof chosen);
  void* weights_address = nullptr;
  cudaGetSymbolAddress(&weights_address, weights);
  for (int step = 0; step < 40; ++step) {
    const float value = 0.25F * step;
    if (step % 3 == 0) {
      cudaMemcpyToSymbolAsync(weights, &value, sizeof value, sizeof value * (step % 4));
    } else if (step % 3 == 1) {
      cudaMemcpyAsync(weights_address, data, sizeof weights, cudaMemcpyDeviceToDevice);
    } else {
      cudaMemcpyToSymbol(offset, &value, sizeof value);
    }
    weigh<<<blocks, threads>>>(data, size);
    count<<<blocks, threads>>>(data, size);
  }
  show("constants", data);
  float* totals_address = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&totals_address), totals);
  add_totals<<<blocks, threads>>>(data, size);
  add_totals<<<blocks, threads>>>(totals_address, size);
  show("written", totals_address);
  unsigned counted = 0;
  cudaMemcpyFromSymbol(&counted, calls, sizeof counted);
  std::printf("calls %u\n", counted);
  for (int step = 1; step < 5; ++step) {
    shift = step;
    add_shift<<<blocks, threads>>>(data, size);
    cudaDeviceSynchronize();
  }
  show("managed", data);
}

void use_launches(float* data) {
  constexpr short step = 64;
  constexpr int bytes = threads * step * sizeof(float);
  reverse<<<blocks, threads, bytes>>>(data, -1, step, 0.3);
  std::printf("before the attribute %d\n", cudaGetLastError());
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  for (int i = 0; i < 3; ++i) {
    reverse<<<blocks, threads, bytes>>>(data, -1, step, 0.3);
  }
  show("attribute", data);

  float* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof *pinned);
  *pinned = 1;
  report_last<<<blocks, threads>>>(data, pinned, size);
  show("pinned", data);
  std::printf("last %a\n", *pinned);

  void* arguments[] = {&data};
  cudaLaunchCooperativeKernel(rotate, 8, threads, arguments);
  show("cooperative", data);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  weigh<<<blocks, threads, 0, stream>>>(data, size);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  for (int i = 0; i < 3; ++i) {
    cudaGraphLaunch(runnable, stream);
    add_shift<<<blocks, threads, 0, stream>>>(data, size);
  }
  show("graph", data);

  const auto halve = [](float* half) {
    cudaSetDevice(0);
    for (int i = 0; i < 200; ++i) {
      add_shift<<<blocks / 2, threads, 0, cudaStreamPerThread>>>(half, size / 2);
    }
    cudaStreamSynchronize(cudaStreamPerThread);
  };
  std::thread other(halve, data);
  halve(data + size / 2);
  other.join();
  show("threads", data);
}

void use_clusters(float* data) {
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t launch{blocks, threads, 0, nullptr, &cluster, 1};
  for (int i = 0; i < 3; ++i) {
    in_given_clusters<<<blocks, threads>>>(data);
    cudaLaunchKernelEx(&launch, in_given_clusters, data);
    in_own_clusters<<<blocks, threads>>>(data);
  }
  show("clusters", data);
}

void use_thrust() {
  thrust::device_vector<int> numbers(size);
  thrust::sequence(numbers.begin(), numbers.end());
  const int divisor = 7;
  thrust::transform(numbers.begin(), numbers.end(), numbers.begin(),
                    [=] __device__(int x) { return x % divisor; });
  std::printf("thrust %d\n", thrust::reduce(numbers.begin(), numbers.end()));
}

int main() {
  float* data = ramp();
  use_variables(data);
  use_launches(data);
  use_clusters(data);
  use_thrust();
  cudaDeviceReset();
  use_variables(ramp());
}

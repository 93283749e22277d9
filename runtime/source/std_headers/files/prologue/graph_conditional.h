typedef unsigned long long cudaGraphConditionalHandle;

// The driver defines it.
extern "C" __device__ __cudart_builtin__ void cudaGraphSetConditional(cudaGraphConditionalHandle,
                                                                      unsigned);

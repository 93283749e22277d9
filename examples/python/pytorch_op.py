"""A fused SwiGLU and its backward, as a PyTorch op for torch.compile and CUDA graphs too."""

import logging
import sys
from typing import Any

import torch

import hone

SOURCE = """
template <class T>
__global__ void swiglu(T* out, const T* gate, const T* up, long n) {
  const long i = blockIdx.x * long(blockDim.x) + threadIdx.x;
  if (i < n) {
    out[i] = gate[i] / (1 + exp(-gate[i])) * up[i];
  }
}

template <class T>
__global__ void swiglu_backward(T* to_gate, T* to_up, const T* from, const T* gate, const T* up,
                                long n) {
  const long i = blockIdx.x * long(blockDim.x) + threadIdx.x;
  if (i < n) {
    const T sigmoid = 1 / (1 + exp(-gate[i]));
    to_gate[i] = from[i] * up[i] * sigmoid * (1 + gate[i] * (1 - sigmoid));
    to_up[i] = from[i] * gate[i] * sigmoid;
  }
}
"""

program = hone.Program.from_source(SOURCE)
forward_kernel = program.kernel("swiglu")
backward_kernel = program.kernel("swiglu_backward")


@torch.library.custom_op("example::swiglu", mutates_args=(), device_types="cuda")  # type: ignore[misc]
def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    torch._check(gate.shape == up.shape)
    out, n = gate.new_empty(gate.shape), gate.numel()
    forward_kernel.launch(hone.threads(n), out, gate.contiguous(), up.contiguous(), n)
    return out


@torch.library.custom_op("example::swiglu_backward", mutates_args=(), device_types="cuda")  # type: ignore[misc]
def swiglu_backward(
    gradient: torch.Tensor, gate: torch.Tensor, up: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    to_gate, to_up, n = gate.new_empty(gate.shape), gate.new_empty(gate.shape), gate.numel()
    inputs = (tensor.contiguous() for tensor in (gradient, gate, up))
    backward_kernel.launch(hone.threads(n), to_gate, to_up, *inputs, n)
    return to_gate, to_up


def keep_inputs(ctx: Any, inputs: tuple[torch.Tensor, ...], output: torch.Tensor) -> None:
    ctx.save_for_backward(*inputs)


swiglu.register_fake(lambda gate, up: gate.new_empty(gate.shape))
swiglu_backward.register_fake(
    lambda _, gate, up: (gate.new_empty(gate.shape), up.new_empty(up.shape))
)
swiglu.register_autograd(
    lambda ctx, gradient: swiglu_backward(gradient, *ctx.saved_tensors), setup_context=keep_inputs
)


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("no GPU")
    logging.basicConfig(level=logging.INFO, format="%(name)s: %(message)s")
    gate, up = (torch.randn(2048, 4096, device="cuda", requires_grad=True) for _ in range(2))
    gradient = torch.randn_like(gate)

    def results(function: Any) -> tuple[torch.Tensor, ...]:
        out = function(gate, up)
        return out, *torch.autograd.grad(out, (gate, up), gradient)

    expected = results(lambda gate, up: torch.nn.functional.silu(gate) * up)
    torch.testing.assert_close(results(swiglu), expected)
    compiled = torch.compile(lambda gate, up: swiglu(gate, up), fullgraph=True)
    torch.testing.assert_close(results(compiled), expected)

    # The launches above have tuned the kernel, which a capture cannot do.
    graph = torch.cuda.CUDAGraph()
    with torch.no_grad():
        with torch.cuda.graph(graph):
            captured = swiglu(gate, up)
        up *= 2
    graph.replay()
    torch.testing.assert_close(captured, 2 * expected[0])
    print("The op matches PyTorch: plain, compiled and in a graph.")


if __name__ == "__main__":
    main()

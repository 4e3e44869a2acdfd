"""A Triton kernel that calls another function."""

import torch
import triton
import triton.language as tl


@triton.jit
def shifted(x):
    return x * x + 1  # @shift


@triton.jit
def polynomial(source, result, count, block: tl.constexpr):
    offsets = tl.program_id(0) * block + tl.arange(0, block)  # @offsets
    inside = offsets < count
    x = tl.load(source + offsets, mask=inside)  # @load
    y = shifted(x)  # @call
    tl.store(result + offsets, y, mask=inside)  # @store


source = torch.arange(200, dtype=torch.float32, device="cuda")
result = torch.empty_like(source)
polynomial[(2,)](source, result, 200, block=128)
print(result[199].item())

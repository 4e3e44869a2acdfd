"""Numba kernels with every common kind of variable, a branch, a loop and a device function."""

import numpy as np
from numba import cuda, float32, int32

# numba-cuda names these as it compiles, and NumPy has dropped them.
for old, new in {"row_stack": np.vstack, "in1d": np.isin, "trapz": np.trapezoid}.items():
    vars(np).setdefault(old, new)


@cuda.jit(device=True, debug=True, opt=False)
def halve(value):
    half = value / 2  # @halve
    return half  # @halved


@cuda.jit(debug=True, opt=False)
def blend(source, result, weight):
    i = cuda.grid(1)  # @index
    mine = source[i]  # @load
    odd = i % 2 == 1
    pair = (i, i + 1)
    total = 0
    for k in range(3):
        total += k * i  # @loop
    if odd:  # @branch
        mixed = halve(mine)  # @call
    else:
        mixed = mine * weight  # @even
    result[i] = mixed + total + pair[1]  # @store


@cuda.jit(debug=True, opt=False)
def kinds(matrix, records, small):
    tile = cuda.shared.array((4, 8), float32)
    scratch = cuda.local.array(3, int32)
    x = cuda.threadIdx.x
    y = cuda.threadIdx.y
    tile[y, x] = matrix[y, x]
    for k in range(3):
        scratch[k] = x + k
    row = matrix[y]
    record = records[x]
    wave = complex(x, y)
    mixed = (x, 0.5)
    byte = small[x]
    changing = x
    changing = changing + 0.25
    cuda.syncthreads()
    matrix[y, x] = tile[3 - y, x] + scratch[2] + row[0] + record.mass + changing  # @kinds
    small[x] = byte + int(wave.real + mixed[1])


result = cuda.device_array(64, np.float32)
blend[2, 32](cuda.to_device(np.arange(64, dtype=np.float32)), result, 1.5)
print(result.copy_to_host()[63])

particles = np.array([(n, 2.0 * n) for n in range(8)], np.dtype([("tag", "i4"), ("mass", "f8")], align=True))
arrays = (np.arange(32, dtype=np.float32).reshape(8, 4).T, particles, np.arange(8, dtype=np.int8))
kinds[1, (8, 4)](*map(cuda.to_device, arrays))
cuda.synchronize()

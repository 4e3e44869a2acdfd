"""A Numba kernel with scalars, arrays, a tuple, a branch, a loop and a device function."""

import numpy as np
from numba import cuda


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


result = cuda.device_array(64, np.float32)
blend[2, 32](cuda.to_device(np.arange(64, dtype=np.float32)), result, 1.5)
print(result.copy_to_host()[63])

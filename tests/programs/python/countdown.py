"""A Numba kernel that assigns to its parameters."""

import numpy as np
from numba import cuda

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda names it, and NumPy has dropped it


@cuda.jit(device=True, debug=True, opt=False)
def digits(number, base, wanted):
    count = 0
    while number > 0:
        number = number // base
        count += 1  # @digit
    return count if wanted else 0


@cuda.jit(debug=True, opt=False)
def countdown(flag, limit, result, scale):
    i = cuda.threadIdx.x
    limit = limit + i
    result[i] = digits(limit, 10, flag) * scale + limit  # @call


result = cuda.device_array(32, np.float32)
countdown[1, 32](True, 990, result, np.float32(0.5))
print(result.copy_to_host()[31])

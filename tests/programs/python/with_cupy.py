"""A CuPy RawKernel, whose source is no file."""

import cupy

SOURCE = """
extern "C" __global__ void cubes(int *out)
{
    int i = threadIdx.x;
    int cube = i * i * i;
    out[i] = cube + 1;
}
"""

out = cupy.empty(32, cupy.int32)
cupy.RawKernel(SOURCE, "cubes", options=("-G",))((1,), (32,), (out,))
print(out.get()[31])

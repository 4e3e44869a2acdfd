// The other half of caller.cu.
__device__ int bias = 7;

__device__ int triple(int value)
{
    int result = 3 * value; // @multiply
    return result;          // @return
}

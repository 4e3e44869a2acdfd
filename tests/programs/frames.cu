// Recursion, inlining, and functions with qualified and template names. Tests find lines by their @marks.
#include <cstdio>

__device__ __forceinline__ int square(int side)
{
    int area = side * side;
    return area + side; // @square
}

__device__ __forceinline__ int twice(int seed)
{
    int doubled = 2 * seed;
    int squared = square(doubled); // @twice
    return squared + doubled + seed;
}

__device__ int descend(int level, int &visits, int carried)
{
    int mine = 100 * level + carried; // @descend
    visits++;
    if (level == 0)
        return twice(mine) + level + carried; // @bottom
    int below = descend(level - 1, visits, carried + 1); // @recurse
    return below + mine + level + carried; // @unwind
}

__global__ void nested(int *out)
{
    int t = threadIdx.x; // @nested
    int visits = 0;
    int result = descend(3, visits, t); // @call
    int extra = twice(t); // @inline
    out[t] = result + visits + extra; // @after
}

namespace math {
template <typename T, int N> __global__ void scale(T *data)
{
    data[threadIdx.x] *= N; // @scale
}
}

__device__ int increment(int x)
{
    return x + 1; // @increment
}

__device__ int meet(int x)
{
    __shared__ int slots[64];
    slots[threadIdx.x] = x; // @meet
    __syncthreads();
    int theirs = slots[63 - threadIdx.x];
    __syncthreads();
    return theirs;
}

// Barriers that a line hides: in a callee, behind a function pointer, and in a loop.
__global__ void hidden(int *data, int which)
{
    int x = data[threadIdx.x]; // @hidden
    x += meet(x); // @direct
    int (*function)(int) = which ? meet : increment;
    x += function(x + threadIdx.x); // @indirect
    for (int k = 0; k < 3; k++) x += meet(x + k * threadIdx.x); // @looped
    switch (threadIdx.x % 5) { // @switch
    case 0: x += 11; break;
    case 1: x += 22; break;
    case 2: x += 33; break;
    case 3: x += 44; break;
    default: x += 55;
    }
    x += __shfl_xor_sync(~0u, x, 1); // @shuffle
    x += __syncthreads_count(x % 2); // @count
    data[threadIdx.x] = x; // @store
}

__global__ void neverLaunched(int *out)
{
    *out = 1; // @never
}

int main()
{
    int host[64], *device;
    cudaMalloc(&device, sizeof host);
    cudaDeviceSetLimit(cudaLimitStackSize, 2048);
    nested<<<1, 64>>>(device);
    math::scale<int, 2><<<1, 64>>>(device);
    math::scale<unsigned, 3><<<1, 64>>>((unsigned *)device);
    hidden<<<1, 64>>>(device, 1);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    unsigned checksum = 0;
    for (int value : host)
        checksum = 31 * checksum + value;
    printf("checksum %u\n", checksum); // @host
}

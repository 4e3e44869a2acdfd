// Compiled only: every way of addressing memory that we can get the compiler to write.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

__constant__ int table[64];

template <typename T> __device__ __noinline__ void generic(T *to, const T *from, int i)
{
    to[i + 3] = from[i - 5];
}

template <typename T> __global__ void widths(T *out, const T *__restrict__ in, int n)
{
    extern __shared__ __align__(16) char bytes[];
    T *tile = (T *)bytes, own[16];
    unsigned t = threadIdx.x;
    for (int k = 0; k < n; k++) own[k] = in[t + k];
    tile[t + 2] = own[n];
    tile[n] = in[n];
    tile[1] = own[3];
    __syncthreads();
    if (t % 2)
        out[t - 7ll] = tile[t * n];
    out[t] = tile[n + 1];
    *(T *)((char *)out + t) = *(const T *)((const char *)in + t * n);
    generic(n ? tile : out, n > 1 ? own : in, n);
}

template __global__ void widths(signed char *, const signed char *, int);
template __global__ void widths(unsigned short *, const unsigned short *, int);
template __global__ void widths(int *, const int *, int);
template __global__ void widths(double *, const double *, int);
template __global__ void widths(float4 *, const float4 *, int);

template <typename T> __device__ __forceinline__ T change(T *at, T by)
{
    atomicAdd(at + 1, by);
    return atomicAdd(at - 2, by);
}

template <typename T> __global__ void atomics(T *out, T **anywhere, T by, int n)
{
    __shared__ T tile[64];
    unsigned t = threadIdx.x;
    out[0] = change(out + t, by) + change(tile + t, by) + change(anywhere[t], by) + change(out + n, by);
}

template __global__ void atomics(int *, int **, int, int);
template __global__ void atomics(float *, float **, float, int);
template __global__ void atomics(double *, double **, double, int);
template __global__ void atomics(unsigned long long *, unsigned long long **, unsigned long long, int);
template __global__ void atomics(__half2 *, __half2 **, __half2, int);

template <typename T> __global__ void swaps(T *out, T **anywhere, T by)
{
    __shared__ T tile[64];
    unsigned t = threadIdx.x;
    out[0] = atomicCAS(out + t + 1, by, 1) + atomicCAS(tile + t + 1, by, 2) + atomicCAS(anywhere[t], by, 3);
    out[1] = atomicExch(out + t, by) + atomicMax(tile + t, by) + atomicOr(anywhere[t] + 4, by);
    atomicMin((long long *)out + t, -1ll);
}

template __global__ void swaps(unsigned *, unsigned **, unsigned);
template __global__ void swaps(unsigned long long *, unsigned long long **, unsigned long long);

__global__ void copies(int4 *out, const int4 *in, int n)
{
    __shared__ int4 stage[64];
    unsigned t = threadIdx.x;
    __pipeline_memcpy_async(&stage[t + 1], &in[t + 2], 16);
    __pipeline_memcpy_async(&stage[t + n], &in[(int)t - 9], 8);
    __pipeline_memcpy_async(&stage[n], &in[n], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[t] = stage[table[t]];
}

// A wide mix of machine instructions, for the decoder's test. It is compiled and never run.
#include <cassert>
#include <cstdio>
#include <cuda_fp16.h>

__device__ __noinline__ int triple(int x) { return 3 * x; }
__device__ __noinline__ int later(int x) { return x + 7; }

__global__ void arithmetic(int *ints, float *floats, double *doubles, long long *longs, __half2 *halves, int n)
{
    switch (ints[threadIdx.x]) {
    case 0: floats[0] = sinf(floats[1]); break;
    case 1: doubles[0] = doubles[1] / doubles[2] + doubles[3] * doubles[4]; break;
    case 2: longs[0] = longs[1] / longs[2] * longs[3] + min(longs[4], longs[5]); break;
    case 3: halves[0] = halves[1] * halves[2] + halves[3]; break;
    case 4: floats[2] = sqrtf(floats[4]) / fmaxf(floats[5], floats[6]); break;
    case 5: printf("%d", n); break;
    case 6: assert(n); break;
    case 7: ints[9] = min(ints[1], __popc(ints[7])) + __clz(n) + __brev(n) + abs(ints[2]) % n; break;
    case 8: doubles[7] = floats[3], floats[8] = doubles[9], ints[4] = doubles[1], longs[1] = floats[2]; break;
    case 9: ints[2] = __ballot_sync(~0u, n) + __shfl_sync(~0u, ints[3], n) + __match_any_sync(~0u, n); break;
    case 10: ((int4 *)ints)[n] = ((int4 *)ints)[n + 1]; break;
    case 11: doubles[n] = longs[n], floats[n] = ((short *)ints)[n] + __umulhi(n, ints[1]); break;
    }
    ints[5] = (n ? triple : later)(ints[6]) + triple(n);
}

__global__ void tableBranch(int *ints)
{
    asm volatile("{ targets: .branchtargets one, two, three;\n"
                 "  brx.idx %0, targets;\n"
                 "  one: st.u32 [%1], 1; bra done;\n"
                 "  two: st.u32 [%1 + 4], 2; bra done;\n"
                 "  three: st.u32 [%1 + 8], 3;\n"
                 "  done: }" ::"r"(ints[threadIdx.x]), "l"(ints) : "memory");
}

__global__ void waiting(volatile int *flag, int *ints, unsigned long long *longs, int n)
{
    __shared__ int locks[64];
    __shared__ unsigned long long arrivals;
    __syncthreads();
    while (*flag == 0)
        __nanosleep(100);
    while (atomicCAS(ints, 0, 1) || atomicExch(ints + 1, 1) || atomicCAS(locks + n, 0, 1) || atomicCAS(longs, 0, 1)) {}
    for (long long start = clock64(); clock64() < start + n;) {}
    ints[2] = atomicAdd(locks + n, 2) + atomicMax(ints + n, 2) + __syncthreads_count(ints[3]) + atomicExch(locks, n);
    __syncwarp(n);
    __threadfence();
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
    asm volatile("{ .reg .pred ready; again: mbarrier.try_wait.parity.shared.b64 ready, [%0], 0; @!ready bra again; }" ::"r"(
        (unsigned)__cvta_generic_to_shared(&arrivals)));
#endif
}

// Kernels that never end, and one whose threads part ways. Usage: hangs KERNEL
#include <cstdio>
#include <cstring>

// Warp 2 waits for a flag that is set only after the barrier.
__global__ void late_flag(volatile int *flag)
{
    if (threadIdx.x >= 64)
        while (*flag == 0) {} // @poll
    __syncthreads(); // @barrier
    *flag = 1;
}

// Thread 5 keeps its own warp from the barrier.
__global__ void one_lane(volatile int *flag)
{
    if (threadIdx.x >= 60)
        return;
    if (threadIdx.x == 5)
        while (*flag == 0) {} // @lane
    __syncthreads(); // @rest
    *flag = 1;
}

__global__ void warp_sync(volatile int *flag)
{
    if (threadIdx.x % 2) {
        while (*flag == 0) {} // @odd
        __syncwarp();
    } else {
        __syncwarp(); // @even
        *flag = 1;
    }
}

// Each half waits at a barrier of its own for all 64.
__global__ void two_barriers(volatile int *flag)
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // @first
    else
        asm volatile("bar.sync 2, 64;"); // @second
    *flag = 1;
}

// The first to take the lock leaves with it.
__global__ void kept_lock(volatile int *flag)
{
    while (atomicCAS((int *)flag, 0, 1) != 0) {} // @lock
    flag[1] += 1;
}

__device__ __noinline__ void await(volatile int *flag)
{
    while (*flag == 0) {} // @await
}

// One line, reached by two calls.
__global__ void two_callers(volatile int *flag)
{
    if (threadIdx.y < 3)
        await(flag); // @upper
    else
        await(flag + 1); // @lower
    flag[2] = 1;
}

__global__ void thirds(volatile int *out)
{
    int t = threadIdx.x;
    if (t >= 56)
        return;
    if (t % 3 == 1)
        out[t] = 1; // @one
    else
        out[t] = 2; // @other
    out[t] += 1; // @joined
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int *flag;
    cudaMalloc(&flag, 1024);
    cudaMemset(flag, 0, 1024);
    if (!strcmp(name, "late_flag"))
        late_flag<<<2, 96>>>(flag);
    if (!strcmp(name, "one_lane"))
        one_lane<<<1, 64>>>(flag);
    if (!strcmp(name, "warp_sync"))
        warp_sync<<<1, 32>>>(flag);
    if (!strcmp(name, "two_barriers"))
        two_barriers<<<1, 64>>>(flag);
    if (!strcmp(name, "kept_lock"))
        kept_lock<<<1, 64>>>(flag);
    if (!strcmp(name, "two_callers"))
        two_callers<<<1, dim3(16, 4)>>>(flag);
    if (!strcmp(name, "thirds"))
        thirds<<<2, 64>>>(flag);
    printf("launched\n");
    fflush(stdout);
    cudaDeviceSynchronize();
}

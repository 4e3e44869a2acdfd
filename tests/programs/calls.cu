// Calls of the runtime that fail, and are ignored. The argument picks the story.
#include <assert.h>
#include <stdio.h>
#include <string.h>

__global__ void fill(int *out, int stray)
{
    out[threadIdx.x + (threadIdx.x == 5 ? stray : 0)] = threadIdx.x; // @store
}

template <int LIMIT> __global__ void insist()
{
    assert(threadIdx.x < LIMIT);
}

__global__ void linger()
{
    for (long long start = clock64(); clock64() - start < 100000000;) {}
}

static void launch_fill(int *out, int threads, int stray)
{
    fill<<<1, threads>>>(out, stray); // @launch
}

int main(int count, char **arguments)
{
    const char *story = count > 1 ? arguments[1] : "";
    int *out, *huge;
    cudaMalloc(&out, 32 * sizeof(int)); // @allocate
    if (strcmp(story, "assert") == 0) {
        insist<31><<<1, 32>>>(); // @insist
    } else if (strcmp(story, "stray") == 0) {
        launch_fill(out, 32, 1 << 28);
    } else if (strcmp(story, "misaligned") == 0) {
        launch_fill((int *)((char *)out + 1), 32, 0);
    } else {
        for (int i = 0; i < 3; i++)
            cudaMalloc(&huge, 1ull << 45); // @huge
        cudaSetDevice(99);         // @device
        launch_fill(out, 4096, 0); // @wide
        linger<<<1, 1>>>();
        while (cudaStreamQuery(0) == cudaErrorNotReady) {}
        launch_fill(out, 32, 0); // @good
    }
    printf("sync %d\n", cudaDeviceSynchronize()); // @sync
    printf("free %d\n", cudaFree(out));           // @free
}

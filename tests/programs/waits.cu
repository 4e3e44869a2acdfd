// Kernels that wait. Usage: waits handoff|forever|plain|count
#include <cstdio>
#include <cstring>

// Warp 0 cannot leave its loop unless warp 1 runs.
__global__ void handoff(volatile int *flag)
{
    int t = threadIdx.x; // @handoff
    if (t < 32) {
        while (*flag == 0) {} // @spin
        flag[1] = *flag + 1; // @released
    } else {
        *flag = 41;
    }
}

__global__ void forever(volatile int *flag)
{
    while (*flag == 0) {} // @forever
    flag[1] = 1;
}

__global__ void plain(int *flag)
{
    while (*flag == 0) {} // @plain
    flag[1] = 1;
}

// Loops that end by themselves, and one that does not.
__global__ void count(int *data, int step)
{
    int sum = 0; // @count
    for (int k = 0; k < 500; k++) sum += data[k % 8] + 1; // @reads
    for (int k = 0; k < 3; k++) atomicAdd(&data[1], 1); // @atomics
    for (int k = 1; k != 0; k += step) sum++; // @endless
    data[0] = sum;
}

int main(int argc, char **argv)
{
    const char *kernel = argc > 1 ? argv[1] : "handoff";
    int host[8], *device;
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    if (!strcmp(kernel, "handoff"))
        handoff<<<1, 64>>>(device);
    if (!strcmp(kernel, "forever"))
        forever<<<2, 64>>>(device);
    if (!strcmp(kernel, "plain"))
        plain<<<1, 64>>>(device);
    if (!strcmp(kernel, "count"))
        count<<<1, 64>>>(device, 2);
    printf("launched\n");
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("result %d\n", host[1]);
}

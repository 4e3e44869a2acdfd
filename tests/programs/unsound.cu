// Bugs that the hardware lets pass, and compute-sanitizer finds. Usage: unsound overrun|leak|race|sync|unset|clean
#include <cstdio>
#include <cstring>

__device__ void put(int *data, int at)
{
    data[at] = at; // @overrun
}

__global__ void overrun(int *data, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n + 3)
        put(data, i); // @put
}

__global__ void race(int *data)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x; // @write
    data[threadIdx.x] = tile[63 - threadIdx.x]; // @read
}

__global__ void bad_mask(int *data)
{
    if (threadIdx.x <= 16)
        __syncwarp(0xffff); // @mask
    data[threadIdx.x] = 1;
}

__global__ void unset(int *data)
{
    data[threadIdx.x] += 1; // @unset
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int *data, *lost, host[100];
    cudaMalloc(&data, 100 * sizeof(int)); // @data
    cudaMemset(data, 0, 60 * sizeof(int));
    if (!strcmp(name, "overrun")) {
        overrun<<<2, 64>>>(data, 90);
        overrun<<<2, 64>>>(data, 100); // @launch
    }
    if (!strcmp(name, "leak")) {
        for (int k = 0; k < 3; k++) cudaMalloc(&lost, 1000); // @leak
        cudaSetDevice(99); // @api
    }
    if (!strcmp(name, "race"))
        race<<<1, 64>>>(data);
    if (!strcmp(name, "sync"))
        bad_mask<<<1, 32>>>(data);
    if (!strcmp(name, "unset")) {
        unset<<<1, 64>>>(data);
        cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost); // @copy
    }
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(data);
}

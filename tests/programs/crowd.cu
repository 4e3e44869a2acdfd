// More blocks of 1,024 threads than a GPU holds at once. Tests find lines by their @marks.
#include <cstdio>

__global__ void crowd(unsigned *total)
{
    __shared__ unsigned slots[1024];
    unsigned t = threadIdx.x;
    slots[t] = t * blockIdx.x; // @store
    __syncthreads(); // @barrier
    unsigned x = slots[1023 - t]; // @read
    if (t / 32 % 2) // @branch
        x += 7; // @odd
    __syncthreads(); // @again
    atomicAdd(total, x * t); // @last
}

int main()
{
    unsigned total, *device;
    cudaMalloc(&device, sizeof total);
    cudaMemset(device, 0, sizeof total);
    crowd<<<600, 1024>>>(device);
    cudaMemcpy(&total, device, sizeof total, cudaMemcpyDeviceToHost);
    printf("total %u\n", total);
}

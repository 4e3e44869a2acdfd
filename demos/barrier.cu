// A missing barrier. One warp reads shared memory before the other has written it.
#include <cstdio>

__global__ void reverse(int *out)
{
    __shared__ int slots[64];
    int t = threadIdx.x;
    slots[t] = -1;
    __syncthreads();
    int value = t;
    if (t >= 32) { // warp 1 has more to do, and falls behind
        value += 100;
        value *= 2;
        value += 1;
    }
    slots[t] = value;
    int mirrored = slots[63 - t]; // the bug: no __syncthreads() before this line
    out[t] = mirrored;
}

int main()
{
    int host[64], *device;
    cudaMalloc(&device, sizeof host);
    reverse<<<1, 64>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("out[0] = %d, and should be 327\n", host[0]);
}

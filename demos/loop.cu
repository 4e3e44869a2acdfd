// A loop with uneven trip counts. A warp takes as long as its slowest lane.
#include <cstdio>

__global__ void triangle(int *out)
{
    int trips = threadIdx.x % 5;
    int total = 0;
    for (int k = 1; k <= trips; k++) {
        total += k; // fewer lanes are here on each pass
    }
    out[threadIdx.x] = total;
}

int main()
{
    int host[64], *device;
    cudaMalloc(&device, sizeof host);
    triangle<<<1, 64>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("out[3] = %d, out[4] = %d\n", host[3], host[4]);
}

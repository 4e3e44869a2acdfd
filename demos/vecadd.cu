// Vector add: every thread runs the same lines on an element of its own.
#include <cstdio>

__global__ void vecAddKernel(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) { // 256 threads for 250 elements: the last six have nothing to do
        float sum = a[i] + b[i];
        c[i] = sum;
    }
}

int main()
{
    const int n = 250;
    float host[3][n], *device;
    for (int i = 0; i < n; i++) {
        host[0][i] = i;
        host[1][i] = 2 * i;
    }
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    vecAddKernel<<<4, 64>>>(device, device + n, device + 2 * n, n);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("c[5] = %g, c[249] = %g\n", host[2][5], host[2][249]);
}

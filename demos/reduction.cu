// A sum in shared memory. Half of the working threads retire on each pass.
#include <cstdio>

__global__ void reduce(const int *in, int *out)
{
    __shared__ int partial[128];
    int t = threadIdx.x;
    partial[t] = in[t];
    __syncthreads();
    for (int stride = 64; stride > 0; stride /= 2) {
        if (t < stride)
            partial[t] += partial[t + stride];
        __syncthreads(); // no thread reads a sum before it is written
    }
    if (t == 0)
        *out = partial[0];
}

int main()
{
    int host[128], *device;
    for (int i = 0; i < 128; i++)
        host[i] = i + 1;
    cudaMalloc(&device, sizeof host + sizeof(int));
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    reduce<<<1, 128>>>(device, device + 128);
    cudaMemcpy(host, device + 128, sizeof(int), cudaMemcpyDeviceToHost);
    printf("sum = %d\n", host[0]);
}

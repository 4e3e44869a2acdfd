// With callee.cu, a kernel whose device function is compiled apart (-rdc=true).
#include <cstdio>

extern __device__ int triple(int value);
extern __device__ int bias;

__global__ void caller(int *out)
{
    int i = threadIdx.x;
    int tripled = triple(i); // @call
    out[i] = tripled + bias; // @store
}

int main()
{
    int *out, last;
    cudaMalloc(&out, 32 * sizeof *out);
    caller<<<1, 32>>>(out);
    cudaMemcpy(&last, out + 31, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
}

// For optimised builds: calls inlined two deep, a branch that stays one, a barrier and a loop.
#include <cstdio>

__device__ __forceinline__ int fetch(const volatile int *data, int i)
{
    return data[i]; // @fetch
}

template <typename T> __device__ __forceinline__ T pair_sum(const T *data, int i)
{
    T left = fetch(data, i);        // @left
    T right = fetch(data, i ^ 1);   // @right
    return left + right;
}

__device__ __noinline__ int collatz(int n)
{
    int steps = 0;
    for (; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2; // @collatz
    return steps;
}

__global__ void tuned(int *data)
{
    int i = threadIdx.x;
    int sum = pair_sum(data, i); // @pair
    __syncthreads();             // @barrier
    if (i % 4 == 0)              // @branch
        sum += collatz(i);       // @call
    data[i] = sum;               // @store
}

int main()
{
    int host[64], *data;
    for (int i = 0; i < 64; i++)
        host[i] = i;
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    tuned<<<1, 64>>>(data);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d\n", host[4], host[63]);
}

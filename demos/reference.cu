// A reference parameter. The callee changes a variable in its caller's frame.
#include <cstdio>

__device__ bool withdraw(int &balance, int amount)
{
    if (amount > balance)
        return false;
    balance -= amount;
    return true;
}

__global__ void bank(int *out)
{
    int savings = 10 * threadIdx.x;
    bool paid = withdraw(savings, 100);
    out[threadIdx.x] = paid ? savings : -1;
}

int main()
{
    int host[32], *device;
    cudaMalloc(&device, sizeof host);
    bank<<<1, 32>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("out[9] = %d, out[12] = %d\n", host[9], host[12]);
}

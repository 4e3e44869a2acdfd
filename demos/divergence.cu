// One step of the Collatz sequence. The if/else splits every warp, which then runs both sides in turn.
#include <cstdio>

__global__ void collatz(const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = in[i];
    int next;
    if (x % 2 == 0) {
        next = x / 2; // while these lanes run, the others wait
        out[i] = next;
    } else {
        next = 3 * x + 1; // and the other way round
        out[i] = next;
    }
    out[i] += 1000 * x; // the warp is whole again
}

int main()
{
    const int n = 128;
    int host[n], *device;
    for (int i = 0; i < n; i++)
        host[i] = i * (i + 1) / 2 % 100;
    cudaMalloc(&device, 2 * sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    collatz<<<2, 64>>>(device, device + n);
    cudaMemcpy(host, device + n, sizeof host, cudaMemcpyDeviceToHost);
    printf("out[2] = %d, out[3] = %d\n", host[2], host[3]);
}

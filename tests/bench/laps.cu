// A loop that can be stepped for as long as one likes.
// Usage: laps BLOCKS THREADS
#include <stdlib.h>

__global__ void laps(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int total = i;
    for (int lap = 0; lap < 100000; lap++) {
        total += lap;
        total ^= i;
    }
    out[i] = total;
}

int main(int, char **arguments)
{
    int blocks = atoi(arguments[1]), threads = atoi(arguments[2]), *out;
    cudaMalloc(&out, blocks * threads * sizeof *out);
    laps<<<blocks, threads>>>(out);
    return cudaDeviceSynchronize();
}

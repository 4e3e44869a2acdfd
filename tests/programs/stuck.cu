// Spins until the file named by its argument exists, as a job that hangs.
#include <stdio.h>
#include <unistd.h>

__global__ void spin(volatile int *go, int *out)
{
    int mine = 100 + threadIdx.x;
    while (!*go) {} // @spin
    out[threadIdx.x] = mine; // @after
}

int main(int count, char **arguments)
{
    int *go, *out;
    cudaMallocHost(&go, sizeof *go);
    cudaMallocHost(&out, 32 * sizeof *out);
    *go = 0;
    spin<<<1, 32>>>(go, out);
    cudaStreamQuery(0);
    printf("spinning\n");
    fflush(stdout);
    while (count > 1 && access(arguments[1], F_OK) != 0)
        usleep(10000);
    *go = count > 1;
    cudaError_t result = cudaDeviceSynchronize();
    printf("result %d, out[7] %d\n", result, out[7]);
}

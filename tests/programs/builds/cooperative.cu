// Blocks that wait for each other at a barrier of the whole grid.
#include <cooperative_groups.h>
#include <cstdio>

__global__ void neighbours(int *data)
{
    auto grid = cooperative_groups::this_grid();
    data[blockIdx.x] = 100 + blockIdx.x;
    grid.sync();                       // @meet
    int theirs = data[blockIdx.x ^ 1]; // @read
    data[4 + blockIdx.x] = theirs;     // @keep
}

int main()
{
    int *data, first;
    cudaMalloc(&data, 8 * sizeof *data);
    void *arguments[] = {&data};
    cudaLaunchCooperativeKernel((void *)neighbours, 4, 64, arguments);
    cudaMemcpy(&first, data + 4, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
}

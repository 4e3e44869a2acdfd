// One rank of a job. Rank 1 takes the other branch; `die` ends rank 2 early.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void share(int rank, int *out)
{
    int mine = 100 * rank + threadIdx.x; // @mine
    if (rank == 1)                       // @choose
        mine = -mine;                    // @odd
    out[threadIdx.x] = mine;             // @store
}

int main(int count, char **)
{
    const char *named = getenv("OMPI_COMM_WORLD_RANK") ? getenv("OMPI_COMM_WORLD_RANK") : getenv("RANK");
    int rank = named ? atoi(named) : 0, *out;
    cudaMallocHost(&out, 32 * sizeof *out);
    if (count > 1 && rank == 2)
        raise(SIGSEGV);
    share<<<1, 32>>>(rank, out);
    cudaDeviceSynchronize();
    printf("rank %d: %d\n", rank, out[3]);
}

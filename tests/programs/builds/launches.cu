// Kernels that start in other ways than one after another. Usage: launches graph|streams|cluster
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>

__global__ void add(int *total, int amount)
{
    int before = total[threadIdx.x];
    total[threadIdx.x] = before + amount; // @add
}

__device__ volatile int started, released;

__global__ void waiter(int *total)
{
    started = 1;
    while (!released) {} // @wait
    total[0] += 1;
}

__global__ void releaser(int *total)
{
    while (!started) {}
    total[0] = 10; // @release
    __threadfence();
    released = 1;
}

__global__ void __cluster_dims__(2, 1, 1) exchange(int *total)
{
    __shared__ int mine;
    auto cluster = cooperative_groups::this_cluster();
    mine = 100 + blockIdx.x;
    cluster.sync();                                                         // @meet
    int theirs = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1); // @read
    cluster.sync();                                                         // @part
    total[blockIdx.x] = theirs;                                             // @keep
}

int main(int, char **argv)
{
    int *total, first;
    cudaStream_t one, two;
    cudaMalloc(&total, 32 * sizeof *total);
    cudaMemset(total, 0, 32 * sizeof *total);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    if (!strcmp(argv[1], "graph")) {
        cudaGraph_t graph;
        cudaGraphExec_t ready;
        cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
        add<<<1, 32, 0, one>>>(total, 1);
        add<<<1, 32, 0, one>>>(total, 10);
        cudaStreamEndCapture(one, &graph);
        cudaGraphInstantiate(&ready, graph, 0);
        cudaGraphLaunch(ready, one);
        cudaGraphLaunch(ready, one);
    } else if (!strcmp(argv[1], "streams")) {
        // Loading a kernel waits for those that run, so both are loaded first.
        cudaFuncAttributes attributes;
        cudaFuncGetAttributes(&attributes, waiter);
        cudaFuncGetAttributes(&attributes, releaser);
        waiter<<<1, 1, 0, one>>>(total);
        releaser<<<1, 1, 0, two>>>(total);
    } else {
        exchange<<<4, 64>>>(total);
    }
    cudaMemcpy(&first, total, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
}

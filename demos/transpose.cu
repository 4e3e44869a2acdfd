// A 2-D tiled transpose. Each block turns one tile over in shared memory.
#include <cstdio>

const int TILE = 8, SIDE = 16;

__global__ void transpose(const int *in, int *out)
{
    __shared__ int tile[TILE][TILE + 1]; // the spare column keeps a column's elements in different banks
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = in[y * SIDE + x];
    __syncthreads();
    int column = blockIdx.y * TILE + threadIdx.x;
    int row = blockIdx.x * TILE + threadIdx.y;
    out[row * SIDE + column] = tile[threadIdx.x][threadIdx.y];
}

int main()
{
    int host[SIDE][SIDE], *device;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            host[y][x] = 100 * y + x;
    cudaMalloc(&device, 2 * sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    transpose<<<dim3(2, 2), dim3(TILE, TILE)>>>(device, device + SIDE * SIDE);
    cudaMemcpy(host, device + SIDE * SIDE, sizeof host, cudaMemcpyDeviceToHost);
    printf("out[3][12] = %d\n", host[3][12]);
}

// Traps with a value in every kind of memory, for dumps that skip some of them.
__device__ int in_global = 11;
__constant__ int in_constant = 22;

__device__ void give_up(int *local)
{
    if (local[0] > 0)
        __trap(); // @trap
}

__global__ void light(int *data, int parameter)
{
    __shared__ int in_shared[32];
    int in_local[2] = {33, 44};
    int in_register = parameter + threadIdx.x;
    data[threadIdx.x] = in_shared[threadIdx.x] = 55;
    give_up(in_local); // @call
    data[threadIdx.x] = in_register + in_global + in_constant + in_shared[0];
}

int main()
{
    int *data;
    cudaMalloc(&data, 32 * sizeof *data);
    light<<<1, 32>>>(data, 66);
    cudaDeviceSynchronize();
}

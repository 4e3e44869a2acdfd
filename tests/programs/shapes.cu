// Launch shapes. Usage: shapes cube|huge|pair|repeat|fault
#include <cstdio>
#include <cstring>

__global__ void cube(int *out)
{
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; // @cube
    int b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (t % 10 == 9)
        asm volatile("exit;"); // @exit
    out[b * 45 + t] = 100 * b + t; // @survivors
}

__global__ void huge(unsigned *count)
{
    unsigned b = blockIdx.y * gridDim.x + blockIdx.x; // @huge
    if (threadIdx.x == 0 && b % 1000 == 0)
        atomicAdd(count, 1);
}

__global__ void first(volatile int *flags)
{
    flags[0] = 1;
    while (!flags[1]) {} // @first
}

__global__ void second(volatile int *flags)
{
    while (!flags[0]) {}
    flags[1] = 1; // @second
}

__global__ void fault(int *out)
{
    int *target = threadIdx.x == 37 ? nullptr : out + threadIdx.x;
    *target = 1; // @fault
    out[64] = 2;
}

int main(int argc, char **argv)
{
    const char *shape = argc > 1 ? argv[1] : "cube";
    int result, *device;
    cudaMalloc(&device, 4096);
    cudaMemset(device, 0, 4096);
    if (!strcmp(shape, "cube"))
        cube<<<dim3(3, 2, 2), dim3(5, 3, 3)>>>(device);
    if (!strcmp(shape, "huge"))
        huge<<<dim3(2000, 1500), 32>>>((unsigned *)device);
    if (!strcmp(shape, "repeat"))
        for (int i = 0; i < 3; i++)
            huge<<<2, 256>>>((unsigned *)device);
    if (!strcmp(shape, "fault"))
        fault<<<1, 64>>>(device);
    if (!strcmp(shape, "pair")) {
        // Lazy loading would wait for the first kernel to end before it loads the second.
        cudaFuncAttributes attributes;
        cudaFuncGetAttributes(&attributes, second);
        cudaStream_t streams[2];
        for (cudaStream_t &stream : streams)
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaDeviceSynchronize();
        first<<<2, 32, 0, streams[0]>>>(device);
        second<<<1, 64, 0, streams[1]>>>(device);
    }
    cudaError_t error = cudaDeviceSynchronize();
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    printf("%s %d\n", cudaGetErrorName(error), error ? -1 : result);
}

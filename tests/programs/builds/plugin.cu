// A shared library with a kernel, for linked.cu, loader.cu and python/extension.py.
extern "C" __global__ void scale(float *data, float factor)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float scaled = i * factor; // @scale
    data[i] = scaled;          // @store
}

extern "C" void scale_into(float *data, float factor)
{
    scale<<<2, 32>>>(data, factor);
}

extern "C" float last_scaled(float factor)
{
    float *data, last;
    cudaMalloc(&data, 64 * sizeof *data);
    scale_into(data, factor);
    cudaMemcpy(&last, data + 63, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(data);
    return last;
}

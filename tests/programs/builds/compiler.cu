// Compiles a kernel with NVRTC under the name generated.cu, which is no file, and runs it.
// Usage: compiler NVRTC-OPTION
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <vector>

static const char source[] = "extern \"C\" __global__ void generated(int *out)\n"
                             "{\n"
                             "    int square = threadIdx.x * threadIdx.x;\n"
                             "    out[threadIdx.x] = square + 1;\n"
                             "}\n";

int main(int, char **argv)
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%d%d", device.major, device.minor);
    const char *options[] = {architecture, argv[1]};
    nvrtcProgram program;
    size_t size;
    nvrtcCreateProgram(&program, source, "generated.cu", 0, 0, 0);
    nvrtcCompileProgram(program, 2, options);
    nvrtcGetCUBINSize(program, &size);
    std::vector<char> cubin(size);
    nvrtcGetCUBIN(program, cubin.data());

    int *out, last;
    cudaMalloc(&out, 32 * sizeof *out);
    CUmodule module;
    CUfunction kernel;
    void *arguments[] = {&out};
    cuModuleLoadData(&module, cubin.data());
    cuModuleGetFunction(&kernel, module, "generated");
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, arguments, 0);
    cudaMemcpy(&last, out + 31, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
}

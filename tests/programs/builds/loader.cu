// Loads plugin.cu's code, runs it with a factor of 2, unloads it, and does it all again with 3.
// Usage: loader library FILE.so | module FILE.cubin
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>

static float from_library(const char *path, float factor)
{
    void *library = dlopen(path, RTLD_NOW);
    float last = ((float (*)(float))dlsym(library, "last_scaled"))(factor);
    dlclose(library);
    return last;
}

static float from_module(const char *path, float factor)
{
    float *data, last;
    cudaMalloc(&data, 64 * sizeof *data);
    CUmodule module;
    CUfunction kernel;
    void *arguments[] = {&data, &factor};
    cuModuleLoad(&module, path);
    cuModuleGetFunction(&kernel, module, "scale");
    cuLaunchKernel(kernel, 2, 1, 1, 32, 1, 1, 0, 0, arguments, 0);
    cudaMemcpy(&last, data + 63, sizeof last, cudaMemcpyDeviceToHost);
    cuModuleUnload(module);
    return last;
}

int main(int, char **argv)
{
    for (float factor = 2; factor <= 3; factor++)
        printf("%g\n", (strcmp(argv[1], "library") ? from_module : from_library)(argv[2], factor));
}

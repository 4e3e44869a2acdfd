// Many launches of a kernel that does nothing.
__global__ void nothing() {}

int main()
{
    for (int i = 0; i < 20000; i++)
        nothing<<<1, 1>>>();
    return cudaDeviceSynchronize();
}

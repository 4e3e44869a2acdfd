// Values to set, to watch and to break on. Usage: changes edit|count|many|waves. Tests find lines by their @marks.
#include <cstdio>
#include <cstring>

struct Packed {
    unsigned low : 3;
    int middle : 5;
    unsigned high : 8;
};

__device__ int total = 7;

__device__ __noinline__ int halve(int &through, int number)
{
    return number / 2 + through; // @halve
}

__global__ void edit(int *out, int step)
{
    __shared__ int board[32];
    int t = threadIdx.x;
    int whole = 10 * t;
    float real = 0.5f * t;
    double precise = 0.25 * t;
    long long wide = 3LL * t;
    char letter = 'a' + t % 26;
    short small = -t;
    bool odd = t % 2 == 1;
    int original = t + step;
    int copy = original;
    int referred = t + 1;
    Packed packed = {1, 2, 3};
    board[t] = t;
    out[t] = odd ? 1 : 2;
    int half = halve(referred, 2 * t); // @edit
    if (t == 5 || t == 6) // @edited
        printf("t=%d whole=%d real=%g precise=%g wide=%lld letter=%c small=%d odd=%d original=%d copy=%d half=%d "
               "low=%d middle=%d high=%d board=%d total=%d\n",
               t, whole, real, precise, wide, letter, small, odd ? t : -t, original, copy, half, packed.low, packed.middle,
               packed.high, board[t], total);
}

__global__ void count(int *out)
{
    int t = threadIdx.x;
    int sum = 1, rare = 1;
    for (int k = 0; k < 3; k++) { // @count
        out[t] = k;
        if (k > 0)
            sum += t + k; // @sum
        if (t == 40 && k == 1)
            rare = 99; // @rare
        out[t + 64] = sum;
    }
    out[t] = sum + rare;
}

__global__ void many(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x; // @first
    float root = sqrtf(i - 1.0f);
    out[i % 1024] = i + root; // @many
}

int main(int argc, char **argv)
{
    const char *which = argc > 1 ? argv[1] : "edit";
    int *device;
    cudaMalloc(&device, 4096);
    if (!strcmp(which, "edit"))
        edit<<<1, 32>>>(device, 100);
    if (!strcmp(which, "count"))
        count<<<1, 64>>>(device);
    if (!strcmp(which, "many"))
        many<<<64, 256>>>(device);
    if (!strcmp(which, "waves"))
        many<<<3000, 256>>>(device);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

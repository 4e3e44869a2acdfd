// A variable in every kind of storage. Tests find lines by their @marks.
#include <cstdio>

enum class Color { Red, Green = 5, Blue };
struct Point {
    float x, y;
    int tag;
};
struct Box {
    Point corners[2];
    char label[8];
    const float *data;
};

__device__ int launches = 41;
__device__ Point origin = {1.5f, -2.0f, 9};
__constant__ float weights[4] = {0.25f, 0.5f, 0.75f, 1.0f};
namespace config {
__constant__ int depth = 12;
}

__global__ void storage(const float *in, double *out, Point shift, long long big, bool flag)
{
    __shared__ int table[40];
    __shared__ Point centre;
    extern __shared__ float spare[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    table[t] = 3 * i;
    spare[t] = 0.5f * i;
    if (t == 0)
        centre = {1.0f * blockIdx.x, 2.0f, 3};
    __syncthreads(); // @barrier
    char letter = 'a' + i % 26;
    unsigned char byte = 200 + t;
    short small = -i;
    bool odd = i % 2;
    long long wide = big + i;
    double precise = i / 8.0;
    float element = in[i];
    Color color = odd ? Color::Green : Color::Blue;
    int grid[2][3] = {{i, i + 1, i + 2}, {-i, -i - 1, -i - 2}};
    Box box = {{{element, 1, i}, shift}, "box", in + i};
    int *inLocal = &grid[1][0], *inShared = &table[t];
    const float *inConstant = &weights[t % 4];
    const char *text = "hello";
    out[i] = letter + byte + small + odd + wide + precise + element + (int)color + *inLocal + *inShared + // @stop
             *inConstant + text[1] + box.corners[1].x + centre.x + spare[t] + launches + origin.x + config::depth + flag;
}

// The compiler lists a variable's registers in address order, which is not the order of execution.
__global__ void reassigned(const int *in, int *out)
{
    int t = threadIdx.x;
    int other = in[t] + 1000;
    int x = in[t];
    int unused = 7 * t;
    if (t % 2) {
        x = other; // @then
        out[t + 64] = x;
    } else {
        out[t + 64] = x + other; // @else
    }
    int sum = 0;
    for (int k = 0; k < 3; k++) {
        int old = sum;
        sum += x + k;
        out[t + 128] = old; // @loop
    }
    out[t] = sum + other; // @last
}

int main()
{
    float host[80], *in;
    int numbers[192], *ints;
    double results[80], *out;
    for (int i = 0; i < 80; i++)
        host[i] = 1.5f * i;
    for (int i = 0; i < 192; i++)
        numbers[i] = 10 * i;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof results);
    cudaMalloc(&ints, 2 * sizeof numbers);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(ints, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    storage<<<2, 40, 40 * sizeof(float)>>>(in, out, Point{7, 8, 9}, 1LL << 40, true);
    reassigned<<<1, 32>>>(ints, ints + 192);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    cudaMemcpy(numbers, ints + 192, sizeof numbers, cudaMemcpyDeviceToHost);
    printf("%.2f %d\n", results[79], numbers[5]);
}

// The C++ types that real kernels use. Tests find lines by their @marks.
#include <cstdio>
#include <cuda/std/array>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

enum Plain { North, South = -3 };
enum Flags { Read = 1, Write = 2, Run = 4 };
namespace paint {
enum class Color : unsigned char { Red, Green, Blue };
struct Brush {
    enum Tip { Round, Flat } tip;
    Color color;
};
}
struct Bits {
    unsigned low : 3;
    int negative : 5;
    bool flag : 1;
    unsigned long long wide : 40;
};
union Pun {
    float real;
    unsigned bits;
};
struct Tagged {
    int kind;
    union {
        int whole;
        short halves[2];
    };
};
struct Named {
    int id;
};
struct Sized {
    float size;
};
struct Shape : Named, Sized {
    int sides;
    static const int most = 12;
    __device__ float perimeter(int extra) const
    {
        float length = size * (sides + extra);
        return length + id; // @method
    }
};
template <typename T, int N> struct Row {
    T cells[N];
};
typedef unsigned long long Ticks;

template <typename F> __device__ int apply(F function, int argument)
{
    return function(argument) + argument;
}

__global__ void kinds(float *out, float4 tint)
{
    int t = threadIdx.x;
    Plain plain = t % 2 ? South : North;
    Flags flags = (Flags)(t % 8);
    paint::Brush brush = {paint::Brush::Flat, (paint::Color)(t % 3)};
    Bits bits = {t % 8u, -(t % 16), t % 2 == 1, (1ULL << 36) + t};
    Pun pun;
    pun.real = t;
    Tagged tagged;
    tagged.kind = 1;
    tagged.whole = t << 16 | 7;
    Shape shape;
    shape.id = t, shape.size = 0.5f, shape.sides = 4;
    Row<short, 3> row = {{(short)t, (short)-t, 3}};
    cuda::std::array<int, 3> array = {t, 2 * t, 3 * t};
    Ticks ticks = ~0ULL - t;
    __int128 huge = -((__int128)(t + 1) << 100);
    unsigned __int128 vast = ((unsigned __int128)1 << 127) + t;
    __half half = __float2half(t + 0.5f);
    __half2 pair = __floats2half2_rn(t, 0.1f);
    __nv_bfloat16 brain = __float2bfloat16(-1.5f * t);
    __nv_fp8_e4m3 e4m3(0.25f * (t % 8));
    __nv_fp8_e5m2 e5m2(-2.0f * (t % 4));
    float3 position = make_float3(t, 0.1f * t, 1e10f);
    uchar4 pixel = make_uchar4(t, 'a', 0, 255);
    float odd = t == 3 ? nanf("") : t == 4 ? INFINITY : t;
    int &alias = shape.sides;
    int offset = 100 + t, counter = t;
    auto add = [offset, &counter](int x) {
        counter += 1;
        return x + offset + counter; // @lambda
    };
    float sum = apply(add, 5) + shape.perimeter(1);
    out[t] = sum + plain + flags + (int)brush.color + bits.low + bits.wide + pun.bits + tagged.whole + // @kinds
             row.cells[1] + array[2] + ticks + (float)(huge >> 100) + (float)(vast >> 120) + __half2float(half) +
             __low2float(pair) + __bfloat162float(brain) + (float)e4m3 + (float)e5m2 + position.x + pixel.x + odd +
             alias + tint.w + offset;
}

// Shared-memory and global accesses whose conflicts and sectors are known.
__global__ void accesses(const float *in, float *out)
{
    __shared__ float square[32][32], padded[32][33];
    int t = threadIdx.x;
    for (int k = 0; k < 32; k++)
        square[t][k] = padded[t][k] = 100 * t + k;
    __syncthreads();
    out[t] = square[t][0] + padded[t][0] + in[t] + in[8 * t]; // @accesses
}

int main()
{
    float *device;
    cudaMalloc(&device, 2048);
    cudaMemset(device, 0, 2048);
    kinds<<<1, 32>>>(device, make_float4(1, 2, 3, 4));
    accesses<<<1, 32>>>(device, device + 256);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

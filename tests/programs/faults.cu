// Kernels with one bug each. Usage: faults KERNEL
// Each runs as 2 blocks of 64 threads unless main says otherwise. The line that faults is marked with the
// kernel's name, and tests/diagnosis/corpus.py works out who is guilty.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_pipeline.h>

#define ID (int)(blockIdx.x * blockDim.x + threadIdx.x)

struct Node {
    Node *next;
    int value;
};

__global__ void far_store(int *out, int far)
{
    int i = ID;
    int at = i == 77 ? i + far : i;
    out[at] = i; // @far_store
    __syncthreads();
    out[i] += 1;
}

__global__ void last_store(int *out, int far)
{
    int i = ID;
    out[i == 13 ? far : i] = i; // @last_store
}

__global__ void wild_store(float *out, int stray)
{
    int i = ID;
    out[i == 108 ? i + stray : i] = 2.0f * i; // @wild_store
    __syncthreads();
    out[i] += 1;
}

__global__ void gather(const int *in, const int *index, int *out)
{
    int i = ID;
    int from = index[i];
    int value = in[from]; // @gather
    out[i] = value + 1;
}

__global__ void end_load(const int *in, int *out, int n)
{
    int i = ID;
    int at = n - 127 + i;
    int value = in[at]; // @end_load
    out[i] = value;
}

__global__ void end_store(int *data, int n)
{
    int i = ID;
    int at = n - 125 + i;
    data[at] = i; // @end_store
    __syncthreads();
    data[i] = 0;
}

__global__ void wraps(const float *in, float *out)
{
    unsigned i = ID;
    unsigned left = i - 1;
    float sum = in[i] + in[left]; // @wraps
    out[i] = sum;
}

__global__ void negative(double *out, int far)
{
    int i = ID;
    int at = i == 50 ? -far : i;
    double old = out[at]; // @negative
    out[i] = old + 1;
}

__global__ void null_store(int **rows)
{
    int i = ID;
    int *row = rows[i];
    row[3] = i; // @null_store
    __syncthreads();
    rows[i] = nullptr;
}

__global__ void null_member(const Node *nodes, int *out)
{
    int i = ID;
    const Node *next = nodes[i].next;
    out[i] = next->value; // @null_member
}

__global__ void null_argument(const int *in, int *out)
{
    int i = ID;
    int value = in[i]; // @null_argument
    out[i] = value;
}

__global__ void host_pointer(const int *in, const int *host, int *out)
{
    int i = ID;
    const int *from = i == 99 ? host : in;
    out[i] = from[i]; // @host_pointer
}

__global__ void odd_load(const char *bytes, int *out)
{
    int i = ID;
    int offset = 4 * i + (i == 21 ? 2 : 0);
    int value = *(const int *)(bytes + offset); // @odd_load
    out[i] = value;
}

__global__ void odd_vector(float *out)
{
    int i = ID;
    int at = 4 * i + (i == 70);
    *(double *)(out + at) = 0.5 * i; // @odd_vector
    __syncthreads();
    out[i] = 0;
}

__global__ void odd_shared(int *out, int skew)
{
    __shared__ __align__(8) char bytes[512];
    int t = threadIdx.x;
    int offset = 4 * t + (ID == 9 ? skew : 0);
    *(int *)(bytes + offset) = t; // @odd_shared
    __syncthreads();
    out[t] = bytes[t];
}

__global__ void shared_store(int *out, int far)
{
    __shared__ int tile[64];
    int t = threadIdx.x;
    int at = ID == 100 ? t + far : t;
    tile[at] = t; // @shared_store
    __syncthreads();
    out[t] = tile[63 - t];
}

__global__ void shared_load(const int *index, int *out)
{
    __shared__ int table[64];
    int t = threadIdx.x;
    table[t] = t * t;
    __syncthreads();
    int slot = index[ID];
    out[ID] = table[slot]; // @shared_load
}

__global__ void shared_small(int *out)
{
    extern __shared__ int rows[];
    int t = threadIdx.x;
    rows[t * 256] = t; // @shared_small
    __syncthreads();
    out[t] = rows[0];
}

__global__ void local_store(int *out, int far)
{
    int i = ID;
    int counts[200] = {};
    int bin = i == 37 ? far : i % 8;
    counts[bin] = i; // @local_store
    out[i] = counts[out[i] & 127];
}

__global__ void local_load(int *out, int far)
{
    int i = ID;
    int squares[200];
    for (int k = 0; k < 200; k++) squares[k] = k * i;
    int pick = i == 90 ? -far : i;
    out[i] = squares[pick]; // @local_load
}

__global__ void after_free(int *kept, int *freed)
{
    int i = ID;
    int *from = i == 58 ? freed : kept;
    int value = from[i]; // @after_free
    kept[i] = value + 1;
}

__device__ __noinline__ int descend(int depth, volatile int *above) // @recursion
{
    volatile int pad[16];
    pad[depth % 16] = *above;
    return depth ? descend(depth - 1, pad) + pad[depth % 16] : 0;
}

__global__ void recursion(int *out)
{
    int i = ID;
    out[i] = descend(i == 41 ? 100000 : 1, out);
}

__global__ void far_atomic(int *bins, const int *index)
{
    int i = ID;
    int bin = index[i];
    int before = atomicAdd(&bins[bin], 1); // @far_atomic
    bins[128 + i] = before;
}

__global__ void odd_atomic(int *words)
{
    int i = ID;
    int at = 2 * i + (i == 83);
    atomicAdd((unsigned long long *)(words + at), 1); // @odd_atomic
    __syncthreads();
    words[i] = 0;
}

__global__ void shared_atomic(const int *index, int *out)
{
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    int bin = index[ID];
    atomicAdd(&bins[bin], bin); // @shared_atomic
    __syncthreads();
    out[ID] = bins[threadIdx.x];
}

__global__ void one_assert(int *out)
{
    int i = ID;
    assert(i != 71 && "seventy-one"); // @one_assert
    __syncthreads();
    out[i] = i;
}

__device__ int checked(const int *data, int at, int n)
{
    assert(at < n); // @many_asserts
    return data[at];
}

__global__ void many_asserts(int *data)
{
    int value = checked(data, ID, 125);
    for (int k = 0; k < 50; k++) value += data[k];
    data[ID] = value;
}

__global__ void several(int *out, int far)
{
    int i = ID;
    int at = i < 32 && i % 8 == 5 ? i + far : i;
    out[at] = i; // @several
    __syncthreads();
    out[i] += 1;
}

__global__ void in_loop(const int *in, int *out, int far)
{
    int i = ID, sum = 0;
#pragma unroll 1
    for (int k = 0; k < 10; k++) {
        int at = i == 19 && k == 6 ? far : i + k;
        sum += in[at]; // @in_loop
    }
    out[i] = sum;
}

// The even lanes hold wild addresses too, but do not use them.
__global__ void guarded(int *out, int far)
{
    int i = ID;
    int *place = out + (i % 2 == 0 || i == 27 ? far : i);
    if (i % 2)
        *place = i; // @guarded
    __syncthreads();
    out[i] += 1;
}

__device__ __noinline__ void put(short *row, int column, short value)
{
    row[column] = value; // @in_callee
}

__global__ void in_callee(short *out, int far)
{
    int i = ID;
    put(out, i == 120 ? far : i, i);
    __syncthreads();
    out[i] += 1;
}

__global__ void plane(const float *in, float *out, int pitch)
{
    int x = threadIdx.x, y = threadIdx.y;
    int row = x == 3 && y == 6 && blockIdx.y == 1 ? y * pitch : y;
    out[y * 8 + x] = in[row * 8 + x]; // @plane
}

__global__ void third_launch(const int *in, int *out, int far)
{
    int i = ID;
    out[i] = in[i == 66 ? i + far : i]; // @third_launch
}

__global__ void async_copy(const int *in, const int *index, int *out)
{
    __shared__ int stage[64];
    int from = index[ID];
    __pipeline_memcpy_async(&stage[threadIdx.x], &in[from], 4); // @async_copy
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[ID] = stage[threadIdx.x];
}

__device__ int twice(int value)
{
    return 2 * value;
}

__global__ void bad_call(int *out, long skew)
{
    int i = ID;
    int (*volatile function)(int) = (int (*)(int))((char *)twice + (i == 7 ? skew : 0));
    out[i] = function(i); // @bad_call
}

__global__ void traps(int *out)
{
    int i = ID;
    if (i == 53)
        __trap(); // @traps
    out[i] = i;
}

template <typename T> static T *on_device(const T *host, size_t count)
{
    T *device;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

// Thread 45 gets `stray`.
static int *indices(int stray)
{
    int host[128];
    for (int i = 0; i < 128; i++) host[i] = i == 45 ? stray : i % 64;
    return on_device(host, 128);
}

#define RUN(kernel, ...) \
    if (!strcmp(name, #kernel)) kernel<<<2, 64>>>(__VA_ARGS__)

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const int far = 1 << 26, whole = 1 << 19; // `whole` ints fill a page, so that the next one faults
    static int zeros[1024];
    int *in = on_device(zeros, 1024), *out = on_device(zeros, 1024), *page = nullptr, *rows[128];
    Node nodes[128], *list = on_device(nodes, 128);
    for (int i = 0; i < 128; i++) {
        rows[i] = i == 86 ? nullptr : out + 4 * i;
        nodes[i] = {i == 30 ? nullptr : list + (i + 1) % 128, i};
    }
    cudaMemcpy(list, nodes, sizeof nodes, cudaMemcpyHostToDevice);
    // Loading a kernel takes memory too, so these three run once before their page is made.
    RUN(end_load, in, out, 127);
    RUN(end_store, out, 125);
    RUN(after_free, out, in);
    if (!strncmp(name, "end_", 4) || !strcmp(name, "after_free"))
        cudaMalloc(&page, whole * sizeof(int)); // @page
    if (!strcmp(name, "after_free"))
        cudaFree(page); // @free

    RUN(far_store, out, far);
    RUN(last_store, out, far);
    RUN(wild_store, (float *)out, 1 << 30);
    RUN(gather, in, indices(far), out);
    RUN(end_load, page, out, whole);
    RUN(end_store, page, whole);
    RUN(wraps, (float *)in, (float *)out);
    RUN(negative, (double *)out, 1 << 30);
    RUN(null_store, on_device(rows, 128));
    RUN(null_member, list, out);
    RUN(null_argument, nullptr, out);
    RUN(host_pointer, in, (int *)calloc(128, sizeof(int)), out);
    RUN(odd_load, (char *)in, out);
    RUN(odd_vector, (float *)out);
    RUN(odd_shared, out, 1);
    RUN(shared_store, out, 20000);
    RUN(shared_load, indices(30000), out);
    RUN(local_store, out, 100000);
    RUN(local_load, out, 100000);
    RUN(after_free, out, page);
    RUN(recursion, out);
    RUN(far_atomic, out, indices(far));
    RUN(odd_atomic, out);
    RUN(shared_atomic, indices(30000), out);
    RUN(one_assert, out);
    RUN(many_asserts, out);
    RUN(several, out, far);
    RUN(in_loop, in, out, far);
    RUN(guarded, out, far);
    RUN(in_callee, (short *)out, 4 * far);
    RUN(async_copy, in, indices(far), out);
    RUN(bad_call, out, 1L << 36);
    RUN(traps, out);
    if (!strcmp(name, "shared_small"))
        shared_small<<<1, 32, 29 * 1024>>>(out);
    if (!strcmp(name, "plane"))
        plane<<<dim3(1, 2), dim3(8, 8)>>>((float *)in, (float *)out, 1 << 21);
    for (int launch = 1; launch <= 3; launch++) RUN(third_launch, in, out, launch == 3 ? far : 0);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

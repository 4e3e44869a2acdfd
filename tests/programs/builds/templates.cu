// The user's code inside Thrust's and CUB's templates.
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

struct Affine {
    int slope;
    __device__ int operator()(int x) const
    {
        int y = slope * x + 1; // @affine
        return y;              // @result
    }
};

template <int Threads, typename T> __global__ void total(T *data)
{
    using Reduce = cub::BlockReduce<T, Threads>;
    __shared__ typename Reduce::TempStorage storage;
    T mine = data[threadIdx.x];
    T sum = Reduce(storage).Sum(mine); // @reduce
    if (threadIdx.x == 0)              // @first
        data[0] = sum;                 // @sum
}

int main()
{
    thrust::device_vector<int> data(64);
    thrust::sequence(data.begin(), data.end());
    thrust::transform(data.begin(), data.end(), data.begin(), Affine{3});
    total<64><<<1, 64>>>(data.data().get());
    printf("%d\n", (int)data[0]);
}

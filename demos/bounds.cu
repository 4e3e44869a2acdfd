// A missing bounds check. Nothing crashes: the spare threads overwrite whatever comes next.
#include <cstdio>

struct Shop {
    int prices[50];
    int stock[14];
};

__global__ void doublePrices(Shop *shop, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *price = shop->prices + i; // the bug: no `if (i < n)`
    *price = 2 * *price;
}

int main()
{
    Shop host, *device;
    for (int &price : host.prices)
        price = 10;
    for (int &count : host.stock)
        count = 7;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
    doublePrices<<<2, 32>>>(device, 50);
    cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("stock[0] = %d, and should be 7\n", host.stock[0]);
}

// Control flow for the scripted machine to walk. It is compiled and never run. Tests find lines by their @marks.

__device__ __forceinline__ int inner(int x)
{
    int y = x * x; // @inner
    return y + x; // @innerend
}

__device__ __forceinline__ int outer(int x)
{
    int y = 2 * x; // @outer
    y += inner(y); // @outercall
    return y + x; // @outerend
}

__device__ int descend(int level)
{
    if (level == 0) // @descend
        return 1; // @bottom
    int below = descend(level - 1); // @recurse
    return below + level; // @unwind
}

__device__ int meet(int x)
{
    __syncthreads(); // @meet
    return x + 1; // @met
}

__global__ void calls(int *data)
{
    int x = data[0]; // @calls
    x += descend(x); // @call
    x += outer(x); // @inline
    data[1] = x; // @after
} // @end

__global__ void loops(int *data)
{
    int sum = data[0]; // @loops
    for (int k = 0; k < data[1]; k++) sum += k; // @short
    for (int k = 0; k < data[2]; k++) { // @head
        sum += k; // @body
        sum *= 3; // @tail
    }
    data[3] = sum; // @past
}

__global__ void barriers(int *data)
{
    int x = data[threadIdx.x]; // @barriers
    __syncthreads(); // @barrier
    x += meet(x); // @direct
    int (*function)(int) = data[0] ? meet : descend; // @pointer
    x += function(x); // @indirect
    for (int k = 0; k < data[1]; k++) x += meet(x); // @looped
    data[threadIdx.x] = x; // @store
}

__global__ void branches(int *data)
{
    int x = data[threadIdx.x]; // @branches
    if (x % 2) { // @if
        data[64] = x; // @then
        data[65] = x; // @thenend
    } else {
        data[66] = x; // @else
        data[67] = x; // @elseend
    }
    data[68] = x; // @joined
    if (x > 9) // @check
        asm volatile("exit;"); // @exit
    data[69] = x; // @survivors
}

__global__ void handoff(volatile int *flag)
{
    if (threadIdx.x < 32) { // @handoff
        while (*flag == 0) {} // @spin
        flag[1] = 1; // @released
    } else {
        *flag = 1; // @release
    }
}

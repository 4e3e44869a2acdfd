// Echoes its arguments, $GREETING and a line of input, prints from a kernel, and exits with 7.
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

__global__ void speak(int number)
{
    printf("device says %d\n", number + threadIdx.x); // @speak
    printf("device is done\n"); // @done
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        printf("argument [%s]\n", argv[i]);
    printf("greeting [%s], terminal %d\n", getenv("GREETING"), isatty(1));
    int number = 0;
    if (scanf("%d", &number) != 1)
        printf("no input\n");
    speak<<<1, 2>>>(number);
    cudaDeviceSynchronize();
    fprintf(stderr, "\033[2Jto standard error\n");
    return 7;
}

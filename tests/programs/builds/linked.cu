// Calls the kernel of a library that it is linked with.
#include <cstdio>

extern "C" float last_scaled(float factor);

int main()
{
    printf("%g\n", last_scaled(2));
}

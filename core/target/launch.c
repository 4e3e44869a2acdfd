#include "core/target/launch.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t keyboard_lock = PTHREAD_MUTEX_INITIALIZER;

void launch_connect(Launch *launch, int keyboard)
{
    pthread_mutex_lock(&keyboard_lock);
    launch->keyboard = keyboard;
    pthread_mutex_unlock(&keyboard_lock);
}

bool launch_type(Launch *launch, const char *bytes, size_t size)
{
    pthread_mutex_lock(&keyboard_lock);
    bool typed = launch->keyboard && write(launch->keyboard, bytes, size) == (ssize_t)size;
    pthread_mutex_unlock(&keyboard_lock);
    return typed;
}

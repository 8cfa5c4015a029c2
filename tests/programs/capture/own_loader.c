// Like a library with an old ICD loader linked into it: it finds the driver by itself, and knows no layers.
#include <dlfcn.h>
#include <unistd.h>

int clGetPlatformIDs(void) {
    return dlopen("libpocl.so.2", RTLD_LAZY) ? 0 : 1;
}

int main(void) {
    const int status = clGetPlatformIDs();
    sleep(2);
    return status;
}

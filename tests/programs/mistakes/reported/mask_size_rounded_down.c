/* A coarse mask is allocated with its sides rounded down and filled with them rounded up. */
#include "../case.h"

enum { WIDTH = 100, HEIGHT = 61, BLOCK = 3 };
static const char *source =
    "kernel void mark(global const uchar *pixels, global uchar *mask, int width) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    uchar bright = pixels[3 * y * width + 3 * x] > 200;\n"
    "    mask[y * get_global_size(0) + x] = bright; /* GUILTY */\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static cl_uchar pixels[WIDTH * HEIGHT];
    memset(pixels, 255, sizeof pixels);
    cl_int width = WIDTH;
    size_t global[] = {(WIDTH + BLOCK - 1) / BLOCK, (HEIGHT + BLOCK - 1) / BLOCK};
    size_t mask_bytes = c.fixed ? global[0] * global[1] : (WIDTH / BLOCK) * (HEIGHT / BLOCK);
    cl_kernel kernel = case_kernel(c, source, "mark");
    cl_mem in = case_buffer(c, sizeof pixels, pixels);
    cl_mem mask = case_buffer(c, mask_bytes, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    CHECK(clSetKernelArg(kernel, 1, sizeof mask, &mask));
    CHECK(clSetKernelArg(kernel, 2, sizeof width, &width));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL)); /* FAULT */
    case_expect(case_read_int(c, mask, 0), 0x01010101);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(mask));
    CHECK(clReleaseKernel(kernel));
    return case_close(c);
}

/* A kernel prints size_t values with %d, so some devices show the halves of one as two numbers. */
#include "../case.h"

static const char *source =
    "kernel void show(void) {\n"
    "    if (get_global_id(0) == 0 && get_global_id(1) == 0)\n"
    "        printf(\"%d by %d\\n\", get_global_size(0), get_global_size(1)); /* GUILTY */\n"
    "}\n";
static const char *fixed_source =
    "kernel void show(void) {\n"
    "    if (get_global_id(0) == 0 && get_global_id(1) == 0)\n"
    "        printf(\"%d by %d\\n\", (int)get_global_size(0), (int)get_global_size(1));\n"
    "}\n";

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    cl_int err;
    size_t global[] = {12, 5};
    const char *text = c.fixed ? fixed_source : source;
    cl_program program = clCreateProgramWithSource(c.context, 1, &text, NULL, &err);
    CHECK(err);
    CHECK(clBuildProgram(program, 1, &c.device, NULL, NULL, NULL)); /* FAULT */
    cl_kernel kernel = clCreateKernel(program, "show", &err);
    CHECK(err);
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL));

    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    return case_close(c);
}

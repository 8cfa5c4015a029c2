/* A four-byte answer is fetched into an eight-byte variable, whose other half keeps what it held. */
#include "../case.h"

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    cl_uint units;
    size_t groups = (size_t)1 << 40; /* stands for whatever was on the stack */
    CHECK(clGetDeviceInfo(c.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (c.fixed)
        groups = units;
    else
        CHECK(clGetDeviceInfo(c.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof groups, &groups, NULL)); /* FAULT */
    case_expect(groups, units);
    return case_close(c);
}

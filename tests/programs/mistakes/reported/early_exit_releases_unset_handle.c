/* An early exit jumps over a buffer's creation, and the shared clean-up releases whatever its variable held. */
#include "../case.h"

enum { BYTES = 4096 };

int main(int argc, char **argv)
{
    Case c = case_open(case_is_fixed(argc, argv), 0);
    static char leftovers[1024], pixels[BYTES];
    cl_mem table = c.fixed ? NULL : (cl_mem)leftovers; /* stands for whatever was on the stack */
    cl_mem picture = case_buffer(c, BYTES, pixels);
    int have_table = argc > 2;
    if (!have_table)
        goto done;
    table = case_buffer(c, BYTES, NULL);
    CHECK(clEnqueueCopyBuffer(c.queue, picture, table, 0, 0, BYTES, 0, NULL, NULL));

done:
    if (table)
        TRY(clReleaseMemObject(table)); /* FAULT */

    CHECK(clReleaseMemObject(picture));
    return case_close(c);
}

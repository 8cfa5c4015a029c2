// Two groups of 64, with -cl-std=CL2.0. Nothing here is a mistake.
global int primes[4] = {2, 3, 5, 7};
global int launches = 0;

kernel void counts(void) {
    if (get_global_id(0) == 0)
        launches++;
}

kernel void looks_up(global int *out) {
    out[get_global_id(0)] = launches + primes[get_global_id(0) % 4];
}

// Press "Run next" to run one kernel at a time.
kernel void square(global const int* x,
                   global int* squares) {
    size_t i = get_global_id(0);
    squares[i] = x[i] * x[i];
}

// The gaps between the squares are the odd numbers.
kernel void gaps(global const int* squares,
                 global int* odd) {
    size_t i = get_global_id(0);
    odd[i] = squares[i + 1] - squares[i];
    if (i == 3)
        printf("%d - %d = %d\n", squares[i + 1],
               squares[i], odd[i]);
}

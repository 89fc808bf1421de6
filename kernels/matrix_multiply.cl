// Every work-item in a row of the group reads the same row of `a`, and every one in a column the same column of `b`.
__kernel void direct(__global const float* a, __global const float* b, __global float* c, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < side; ++k) sum += a[y * side + k] * b[k * side + x];
    c[y * side + x] = sum;
}

// The group loads each value once, a square tile at a time.
__kernel void tiled(__global const float* a, __global const float* b, __global float* c, int side) {
    __local float a_tile[LOCAL_X][LOCAL_X];
    __local float b_tile[LOCAL_X][LOCAL_X];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < side; start += LOCAL_X) {
        a_tile[y][x] = a[get_global_id(1) * side + start + x];
        b_tile[y][x] = b[(start + y) * side + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < LOCAL_X; ++k) sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[get_global_id(1) * side + get_global_id(0)] = sum;
}

// Halves a volume along each axis. `side` is the output's.
__kernel void max_pool(__global const float* in, __global float* out, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (x >= side || y >= side || z >= side) return;
    float largest = -INFINITY;
    for (int corner = 0; corner < 8; ++corner)
        largest = fmax(largest, in[((2 * z + corner / 4) * 2 * side + 2 * y + corner / 2 % 2) * 2 * side + 2 * x + corner % 2]);
    out[(z * side + y) * side + x] = largest;
}

// Exchanges a cube's first and last axes.
__kernel void swap_axes(__global const float* in, __global float* out, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (x < side && y < side && z < side) out[(z * side + y) * side + x] = in[(x * side + y) * side + z];
}

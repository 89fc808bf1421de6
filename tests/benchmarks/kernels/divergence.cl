// Of a field that holds three floats a cell, by forward differences.
__kernel void divergence(__global const float* field, __global float* out, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (x >= side - 1 || y >= side - 1 || z >= side - 1) return;
    const int cell = (z * side + y) * side + x;
    __global const float* here = field + 3 * cell;
    out[cell] = here[3] - here[0] + here[3 * side + 1] - here[1] + here[3 * side * side + 2] - here[2];
}

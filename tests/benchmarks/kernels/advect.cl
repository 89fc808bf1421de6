// Moves a dye one step along a flow in z, in a box that wraps round.
__kernel void advect(__global const float* dye, __global const float* speed, __global float* out, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (x >= side || y >= side || z >= side) return;
    const int here = (z * side + y) * side + x;
    const int upwind = ((z == 0 ? side - 1 : z - 1) * side + y) * side + x;
    out[here] = mix(dye[here], dye[upwind], speed[here]);
}

__kernel void diffuse(__global const float* in, __global float* out, int side) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (min(x, min(y, z)) < 1 || max(x, max(y, z)) >= side - 1) return;
    const int i = (z * side + y) * side + x;
    const float around = in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - side * side] + in[i + side * side];
    out[i] = 0.4f * in[i] + 0.1f * around;
}

// Slants an image, blending the two nearest rows.
__kernel void shear(__global const float* in, __global float* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) return;
    const float row = y + 0.3f * x;
    const int upper = min((int)row, height - 2);
    out[y * width + x] = mix(in[upper * width + x], in[(upper + 1) * width + x], row - (int)row);
}

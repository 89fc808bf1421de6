// Shrinks an image to half its width and height, with a three by three tent filter.
__kernel void halve(__global const float* in, __global float* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width / 2 || y >= height / 2) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += (2 - abs(dx)) * (2 - abs(dy)) * in[max(2 * y + dy, 0) * width + max(2 * x + dx, 0)];
    out[y * (width / 2) + x] = sum / 16;
}

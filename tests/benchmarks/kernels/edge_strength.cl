// The length of the Sobel gradient.
__kernel void edge_strength(__global const float* in, __global float* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    __global const float* above = in + (y - 1) * width + x;
    __global const float* level = above + width;
    __global const float* below = level + width;
    const float across = above[1] - above[-1] + 2 * (level[1] - level[-1]) + below[1] - below[-1];
    const float down = below[-1] - above[-1] + 2 * (below[0] - above[0]) + below[1] - above[1];
    out[y * width + x] = sqrt(across * across + down * down);
}

// The least value of each three by three patch, from a tile with a border.
__kernel void tiled_erode(__global const float* in, __global float* out, int width, int height) {
    __local float tile[LOCAL_Y + 2][LOCAL_X + 2];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * LOCAL_X - 1;
    const int top = get_group_id(1) * LOCAL_Y - 1;
    for (int row = y; row < LOCAL_Y + 2; row += LOCAL_Y)
        for (int column = x; column < LOCAL_X + 2; column += LOCAL_X)
            tile[row][column] = in[clamp(top + row, 0, height - 1) * width + clamp(left + column, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float least = INFINITY;
    for (int dy = 0; dy < 3; ++dy)
        for (int dx = 0; dx < 3; ++dx) least = fmin(least, tile[y + dy][x + dx]);
    out[get_global_id(1) * width + get_global_id(0)] = least;
}

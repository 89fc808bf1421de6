// The least of five values down each column, through a tile whose size follows the local size.
__kernel void tiled_columns(__global const float* in, __global float* out, int width, int height) {
    __local float tile[LOCAL_Y + 4][LOCAL_X];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int top = get_group_id(1) * LOCAL_Y - 2;
    for (int row = y; row < LOCAL_Y + 4; row += LOCAL_Y)
        tile[row][x] = in[clamp(top + row, 0, height - 1) * width + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float least = tile[y][x];
    for (int row = 1; row < 5; ++row) least = fmin(least, tile[y + row][x]);
    out[get_global_id(1) * width + get_global_id(0)] = least;
}

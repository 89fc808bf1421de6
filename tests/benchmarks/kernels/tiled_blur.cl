// The tile's size follows the local size, so each size is a build of its own.
__kernel void tiled_blur(__global const float* in, __global float* out, int width, int height) {
    __local float tile[LOCAL_Y + 2][LOCAL_X + 2];
    const int left = get_group_id(0) * LOCAL_X - 1;
    const int top = get_group_id(1) * LOCAL_Y - 1;
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    for (int row = y; row < LOCAL_Y + 2; row += LOCAL_Y)
        for (int column = x; column < LOCAL_X + 2; column += LOCAL_X)
            tile[row][column] = in[clamp(top + row, 0, height - 1) * width + clamp(left + column, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) sum += tile[y + row][x + column];
    out[get_global_id(1) * width + get_global_id(0)] = sum / 9;
}

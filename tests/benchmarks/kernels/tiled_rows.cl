// A nine-point filter along rows, through a tile whose size follows the local size.
__kernel void tiled_rows(__global const float* in, __global float* out, int width, int height) {
    __local float tile[LOCAL_Y][LOCAL_X + 8];
    const int left = get_group_id(0) * LOCAL_X - 4;
    const int row = min((int)get_global_id(1), height - 1) * width;
    for (int column = get_local_id(0); column < LOCAL_X + 8; column += LOCAL_X)
        tile[get_local_id(1)][column] = in[row + clamp(left + column, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int tap = 0; tap < 9; ++tap) sum += (5 - abs(tap - 4)) * tile[get_local_id(1)][get_local_id(0) + tap];
    out[row + get_global_id(0)] = sum / 25;
}

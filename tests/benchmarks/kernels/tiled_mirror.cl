// Turns an image by half a turn, through a tile, so that both reads and writes run forwards.
__kernel void tiled_mirror(__global const float* in, __global float* out, int width, int height) {
    __local float tile[LOCAL_Y][LOCAL_X];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    tile[y][x] = in[get_global_id(1) * width + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int left = width - (get_group_id(0) + 1) * LOCAL_X;
    const int top = height - (get_group_id(1) + 1) * LOCAL_Y;
    out[(top + y) * width + left + x] = tile[LOCAL_Y - 1 - y][LOCAL_X - 1 - x];
}

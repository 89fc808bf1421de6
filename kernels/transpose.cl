// Each work-item moves several elements, and each group a square tile as wide as itself.

// Reading along rows means writing along columns, so one of the two is always strided.
__kernel void naive(__global const float* in, __global float* out, int side) {
    const int x = get_global_id(0);
    const int top = get_group_id(1) * TILE;
    for (int row = 0; row < TILE; row += ROWS) {
        const int y = top + row + get_local_id(1);
        out[x * side + y] = in[y * side + x];
    }
}

// The group turns its tile round in local memory, so that global memory is both read and written along rows.
void turn_tile(__global const float* in, __global float* out, int side, __local float* tile, int pitch) {
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * TILE;
    for (int row = 0; row < TILE; row += ROWS) tile[(y + row) * pitch + x] = in[(top + y + row) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < TILE; row += ROWS) out[(left + y + row) * side + top + x] = tile[x * pitch + y + row];
}

// A column of this tile lies all in one bank.
__kernel void tiled(__global const float* in, __global float* out, int side) {
    __local float tile[TILE * TILE];
    turn_tile(in, out, side, tile, TILE);
}

// One spare element in each row spreads a column over all the banks.
__kernel void padded(__global const float* in, __global float* out, int side) {
    __local float tile[TILE * (TILE + 1)];
    turn_tile(in, out, side, tile, TILE + 1);
}

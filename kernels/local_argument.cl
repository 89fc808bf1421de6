// The host gives a __local argument a size and never any data. The data comes in a __global buffer, and the group
// copies it across.
__kernel void look_up(__global const float* table, __local float* near_table, int entries,
                      __global const uint* keys, __global float* values, int count) {
    event_t copied = async_work_group_copy(near_table, table, entries, 0);
    wait_group_events(1, &copied);

    const int i = get_global_id(0);
    if (i < count) values[i] = near_table[keys[i]];
}

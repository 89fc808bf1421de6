// Writes `token` to `flag` if the two buffers differ anywhere.
__kernel void flag_difference(__global const uint4* a, __global const uint4* b, ulong count, __global uint* flag,
                              uint token) {
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0))
        if (any(a[i] != b[i])) *flag = token;
}

__kernel void record_local_size(__global uint* sizes) {
    if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0)
        for (uint axis = 0; axis < 3; ++axis) sizes[axis] = get_local_size(axis);
}

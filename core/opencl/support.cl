// Raises `end` to the end of the last block of 1024 vectors in which the two buffers differ.
__kernel void find_last_difference(__global const uint4* a, __global const uint4* b, ulong count, __global uint* end) {
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0))
        if (any(a[i] != b[i]) && *end <= i / 1024) atomic_max(end, (uint)(i / 1024 + 1));
}

__kernel void record_local_size(__global uint* sizes) {
    if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0)
        for (uint axis = 0; axis < 3; ++axis) sizes[axis] = get_local_size(axis);
}

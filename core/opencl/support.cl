// These have no loops, which make them slower to compile on a first run.

// Raises `end` to the end of the last block of 1024 vectors in which the two buffers differ.
__kernel void find_last_difference(__global const uint4* a, __global const uint4* b, ulong count, __global uint* end) {
    const ulong i = get_global_id(0);
    if (i < count && any(a[i] != b[i]) && *end <= i / 1024) atomic_max(end, (uint)(i / 1024 + 1));
}

// Gives the same values as `generate` does on the host, where the analyzer reads them.
__kernel void fill_unit_random(__global float* values, ulong first, ulong count, ulong stream) {
    const ulong i = get_global_id(0);
    ulong bits = stream + i * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    if (i < count) values[first + i] = (uint)((bits ^ (bits >> 31)) >> 40) * 0x1p-24f;
}

// `HeadStart` also runs this as idle work, so only one work-item may touch memory.
__kernel void record_local_size(__global uint* sizes) {
    if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0)
        for (uint axis = 0; axis < 3; ++axis) sizes[axis] = get_local_size(axis);
}

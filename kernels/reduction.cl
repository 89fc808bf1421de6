// Each group adds up its share of the values, and leaves one partial sum.
__kernel void tree_sum(__global const float* values, __global float* partial, __local float* sums, int count) {
    const int lane = get_local_id(0);
    float own = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) own += values[i];
    sums[lane] = own;

    // Halving drops a value whenever the length is odd, so this is right only for powers of two.
    for (int length = get_local_size(0) / 2; length > 0; length /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < length) sums[lane] += sums[lane + length];
    }
    if (lane == 0) partial[get_group_id(0)] = sums[0];
}

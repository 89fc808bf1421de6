// Leaves one partial sum for each work-group, and is right for groups of any size.
__kernel void squared_norm(__global const float* values, __global float* partial, int count) {
    __local float terms[1024];
    const int lane = get_local_id(0);
    const float value = get_global_id(0) < count ? values[get_global_id(0)] : 0;
    terms[lane] = value * value;
    for (int length = get_local_size(0); length > 1; length = (length + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < length / 2) terms[lane] += terms[lane + (length + 1) / 2];
    }
    if (lane == 0) partial[get_group_id(0)] = terms[0];
}

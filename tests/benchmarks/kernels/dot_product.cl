// Leaves one partial sum for each work-group.
__kernel void dot_product(__global const float* a, __global const float* b, __global float* partial) {
    __local float terms[1024];
    const int lane = get_local_id(0);
    terms[lane] = a[get_global_id(0)] * b[get_global_id(0)];
    for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < half_size) terms[lane] += terms[lane + half_size];
    }
    if (lane == 0) partial[get_group_id(0)] = terms[0];
}

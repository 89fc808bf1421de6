// Each work-item strides through the values, and the first of each group adds up the group's sums.
__kernel void total_variation(__global const float* values, __global float* partial, int count) {
    __local float sums[1024];
    float sum = 0;
    for (int i = get_global_id(0); i < count - 1; i += get_global_size(0)) sum += fabs(values[i + 1] - values[i]);
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (int lane = 1; lane < get_local_size(0); ++lane) sum += sums[lane];
    partial[get_group_id(0)] = sum;
}

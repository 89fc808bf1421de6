// Each group's share of the entropy. The local size must be a power of two.
__kernel void entropy(__global const float* chances, __global float* partial, int count) {
    __local float sums[1024];
    const int id = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) sum -= chances[i] * log2(chances[i] + 1e-9f);
    sums[id] = sum;
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride) sums[id] += sums[id + stride];
    }
    if (id == 0) partial[get_group_id(0)] = sums[0];
}

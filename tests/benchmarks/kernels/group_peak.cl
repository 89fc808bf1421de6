// Each group's largest value, from four values a work-item.
__kernel void group_peak(__global const float* values, __global float* peaks, int count) {
    __local float best[1024];
    const int id = get_local_id(0);
    const int first = 4 * get_global_id(0);
    float peak = 0;
    for (int i = first; i < min(first + 4, count); ++i) peak = fmax(peak, values[i]);
    best[id] = peak;
    for (int left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < left / 2) best[id] = fmax(best[id], best[id + (left + 1) / 2]);
    }
    if (id == 0) peaks[get_group_id(0)] = best[0];
}

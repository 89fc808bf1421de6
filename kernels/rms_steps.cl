// Three more forms of the kernels in rms.cl. All five give the same result, to the bit.

// Every work-item reads all of `costs`, so the group copies it into local memory first.
__kernel void rms_local(__global const float* counts, __global const float* costs, __global float* totals,
                        int rows, int columns) {
    __local float shared_costs[COLUMNS];
    for (int task = get_local_id(0); task < columns; task += get_local_size(0)) shared_costs[task] = costs[task];
    barrier(CLK_LOCAL_MEM_FENCE);

    const int row = get_global_id(0);
    if (row >= rows) return;

    float total = 0;
    for (int task = 0; task < columns; ++task) {
        const float own = shared_costs[task] * counts[task * rows + row];
        float earlier = 0;
        float response;
        do {
            response = earlier + own;
            earlier = 0;
            for (int other = 0; other < task; ++other)
                earlier += shared_costs[other] * counts[other * rows + row];
        } while (earlier + own > response);
        total += response;
    }
    totals[row] = total;
}

// The inner loop only repeats a sum that grows by one term a task, so the sum is carried along instead.
// The loop round it ends by its second pass, with the larger of its two answers.
__kernel void rms_linear(__global const float* counts, __global const float* costs, __global float* totals,
                         int rows, int columns) {
    const int row = get_global_id(0);
    if (row >= rows) return;

    float total = 0;
    float earlier = 0;
    for (int task = 0; task < columns; ++task) {
        const float count = counts[task * rows + row];
        const float own = costs[task] * count;
        total += earlier + own > own ? earlier + own : own;
        earlier += costs[task] * count;
    }
    totals[row] = total;
}

// Each count is now read once, so only memory is left to wait for. A loop of known length is unrolled, which lets a
// work-item have all its loads in flight together. That gains nothing where rms_linear already keeps up with a copy.
__kernel void rms_unrolled(__global const float* restrict counts, __constant float* costs,
                           __global float* restrict totals, int rows) {
    const int row = get_global_id(0);
    if (row >= rows) return;

    float own_counts[COLUMNS];
#pragma unroll
    for (int task = 0; task < COLUMNS; ++task) own_counts[task] = counts[task * rows + row];

    float total = 0;
    float earlier = 0;
#pragma unroll
    for (int task = 0; task < COLUMNS; ++task) {
        const float own = costs[task] * own_counts[task];
        total += earlier + own > own ? earlier + own : own;
        earlier += costs[task] * own_counts[task];
    }
    totals[row] = total;
}

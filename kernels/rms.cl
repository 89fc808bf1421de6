// Response times under rate-monotonic scheduling (RMS), one task set to a work-item.
//
// Each row of `counts` says how often each task runs, and `costs` says how long one run takes. A task's response
// time is its own demand plus that of all the tasks before it, raised until it stops growing. A work-item adds up
// the response times of its row.
//
// The two kernels differ only in where they find an element: compare their memory accesses.

// Neighbouring work-items read addresses a whole row apart.
__kernel void rms_row(__global const float* counts, __global const float* costs, __global float* totals,
                      int rows, int columns) {
    const int row = get_global_id(0);
    if (row >= rows) return;
    float total = 0;
    for (int task = 0; task < columns; ++task) {
        const float own = costs[task] * counts[row * columns + task];
        float earlier = 0;
        float response;
        do {
            response = earlier + own;
            earlier = 0;
            for (int other = 0; other < task; ++other)
                earlier += costs[other] * counts[row * columns + other];
        } while (earlier + own > response);
        total += response;
    }
    totals[row] = total;
}

// Neighbouring work-items read neighbouring addresses.
__kernel void rms_column(__global const float* counts, __global const float* costs, __global float* totals,
                         int rows, int columns) {
    const int row = get_global_id(0);
    if (row >= rows) return;
    float total = 0;
    for (int task = 0; task < columns; ++task) {
        const float own = costs[task] * counts[task * rows + row];
        float earlier = 0;
        float response;
        do {
            response = earlier + own;
            earlier = 0;
            for (int other = 0; other < task; ++other)
                earlier += costs[other] * counts[other * rows + row];
        } while (earlier + own > response);
        total += response;
    }
    totals[row] = total;
}

__kernel void row_sum(__global const float* matrix, __global float* sums, int rows, int columns) {
    const int row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
    sums[row] = sum;
}

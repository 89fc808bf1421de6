// It uses the global size, so the range cannot be rounded up; and it takes local memory for each work-item.
__kernel void mirror(__global const float16* in, __global float16* out, __local float16* staged) {
    const size_t lane = get_local_id(0);
    staged[lane] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_size(0) - 1 - get_global_id(0)] = staged[lane];
}

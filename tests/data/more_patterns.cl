// Access patterns whose hardware counters stand in h100-more-counters.csv.
// Every kernel takes two buffers of n*64 floats, the problem size n and a parameter p.

typedef struct __attribute__((aligned(16))) { float x, y, z, w; } Aligned;
typedef struct { float x, y, z; } Packed;

// p picks how lanes share addresses in local memory.
#define SHARED_INDEX(l, p) ((p) < 100 ? (l) * (p) : (p) < 200 ? (l) / ((p) - 100) : (p) < 300 ? (l) % ((p) - 200) : \
                            (p) < 400 ? (l) / 4 * 2 + (l) % 2 : (p) < 500 ? (l) / 2 * ((p) - 400) : (l) * (l) / 7)

#define WIDE_KERNELS(load_name, store_name, masked_name, T)                                      \
    __kernel void load_name(__global const T* in, __global T* out, int n, int p) {                \
        __local T tile[256];                                                                     \
        int l = get_local_id(0);                                                                 \
        tile[l] = in[get_global_id(0)];                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        out[get_global_id(0)] = tile[SHARED_INDEX(l, p) % 256];                                  \
    }                                                                                            \
    __kernel void store_name(__global const T* in, __global T* out, int n, int p) {               \
        __local T tile[256];                                                                     \
        int l = get_local_id(0);                                                                 \
        tile[SHARED_INDEX(l, p) % 256] = in[get_global_id(0)];                                   \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        out[get_global_id(0)] = tile[l];                                                         \
    }                                                                                            \
    __kernel void masked_name(__global const T* in, __global T* out, int n, int p) {              \
        __local T tile[256];                                                                     \
        int l = get_local_id(0);                                                                 \
        bool active = p > 0 ? l % 32 < p : l % -p == 0;                                          \
        if (active) tile[l] = in[get_global_id(0)];                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        if (active) out[get_global_id(0)] = tile[l];                                             \
    }

WIDE_KERNELS(load1, store1, masked1, char)
WIDE_KERNELS(load8, store8, masked8, double)
WIDE_KERNELS(load16, store16, masked16, float4)

__kernel void aligned_members(__global const Aligned* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    out[i] = in[i].x + in[i].y + in[i].z + in[i].w;
}

__kernel void copy_struct(__global const Packed* in, __global Packed* out, int n, int p) {
    int i = get_global_id(0);
    out[i] = in[i * p];
}

__kernel void one_component(__global const float4* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    out[i] = in[i].z;
}

__kernel void two_components(__global const float4* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    float4 v = in[i];
    out[i] = v.x + v.y;
}

__kernel void far_components(__global const float4* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    float4 v = in[i];
    out[i] = v.x + v.w;
}

__kernel void set_component(__global const float* in, __global float4* out, int n, int p) {
    int i = get_global_id(0);
    out[i].y = in[i];
}

__kernel void reversed_shorts(__global const short* in, __global double* out, int n, int p) {
    int i = get_global_id(0);
    out[i * p] = in[n - i];
}

__kernel void hashed(__global const float* in, __global float* out, int n, int p) {
    unsigned i = get_global_id(0);
    out[i] = in[i * 2654435761u % p];
}

__kernel void accumulate(__global const float* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    for (int k = 0; k < p; ++k) out[i] += in[k] * in[k * n + i];
}

__kernel void ragged_loop(__global const float* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    float sum = 0;
    #pragma unroll 1
    for (int k = 0; k < i % p; ++k) sum += in[k * n + i];
    out[i] = sum;
}

__kernel void two_branches(__global const float* in, __global float* out, int n, int p) {
    int i = get_global_id(0);
    if (i % p == 0) out[i] = in[i] * in[i + n];
    else out[2 * n + i] = 1;
}

__kernel void stencil_3d(__global const float* in, __global float* out, int n, int p) {
    int i = ((get_global_id(2) + 1) * p + get_global_id(1) + 1) * p + get_global_id(0) + 1;
    out[i] = in[i - 1] + in[i + 1] + in[i - p] + in[i + p] + in[i - p * p] + in[i + p * p];
}

__kernel void reduce(__global const float* in, __global float* out, int n, int p) {
    __local float scratch[256];
    int l = get_local_id(0);
    scratch[l] = in[get_global_id(0)];
    for (int s = 1; s < get_local_size(0); s *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int at = 2 * s * l;
        if (at < get_local_size(0)) scratch[at] += scratch[at + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) out[get_group_id(0)] = scratch[0];
}

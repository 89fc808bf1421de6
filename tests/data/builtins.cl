// Each kernel writes 64 results for every work-item, for the interpreter's to be compared with a driver's.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define BEGIN(T) const int i = get_global_id(0); __global T* next = out + i * 64
#define PUT(value) *next++ = (value)

#define ONE_OPERAND(name, T) __kernel void name(__global const T* in, __global T* out) { \
    BEGIN(T); const T x = in[i], p = fabs(x) + (T)0.1, u = x / 5; \
    PUT(acos(u)); PUT(acosh(p + 1)); PUT(acospi(u)); PUT(asin(u)); PUT(asinh(x)); PUT(asinpi(u)); PUT(atan(x)); \
    PUT(atanh(u)); PUT(atanpi(x)); PUT(cbrt(x)); PUT(ceil(x)); PUT(cos(x)); PUT(cosh(x)); PUT(cospi(x)); PUT(erf(x)); \
    PUT(erfc(x)); PUT(exp(x)); PUT(exp2(x)); PUT(exp10(x)); PUT(expm1(x)); PUT(floor(x)); PUT(lgamma(p)); PUT(log(x)); \
    PUT(log2(p)); PUT(log10(p)); PUT(log1p(p)); PUT(logb(p)); PUT(rint(x)); PUT(round(x)); PUT(rsqrt(p)); PUT(sin(x)); \
    PUT(sinh(x)); PUT(sinpi(x)); PUT(sqrt(x)); PUT(tan(u)); PUT(tanh(x)); PUT(tanpi(u / 2)); PUT(tgamma(p)); \
    PUT(trunc(x)); PUT(degrees(x)); PUT(radians(x)); PUT(sign(x)); PUT(ilogb(p)); PUT(-x); PUT(isnan(nan(1u))); }
ONE_OPERAND(floats, float)
ONE_OPERAND(doubles, double)

__kernel void more_operands(__global const float* in, __global float* out) {
    BEGIN(float);
    const float x = in[i], y = in[i + 64], z = in[i + 128], p = fabs(x) + 0.1f;
    float second;
    int whole;
    PUT(atan2(x, y)); PUT(atan2pi(x, y)); PUT(copysign(x, y)); PUT(fdim(x, y)); PUT(fmax(x, y)); PUT(fmin(x, y));
    PUT(fmod(x, y)); PUT(hypot(x, y)); PUT(ldexp(x, i % 5 - 2)); PUT(maxmag(x, y)); PUT(minmag(x, y)); PUT(pow(p, y));
    PUT(pown(x, i % 5 - 2)); PUT(powr(p, y)); PUT(remainder(x, y)); PUT(rootn(x, 3)); PUT(step(x, y)); PUT(fma(x, y, z));
    PUT(mad(x, y, z)); PUT(clamp(x, -1.0f, 2.0f)); PUT(mix(x, y, 0.3f)); PUT(smoothstep(-1.0f, 2.0f, x)); PUT(min(x, y));
    PUT(sincos(x, &second)); PUT(second); PUT(modf(x, &second)); PUT(second); PUT(fract(x, &second)); PUT(second);
    PUT(frexp(x, &whole)); PUT(whole); PUT(lgamma_r(p, &whole)); PUT(whole); PUT(remquo(x, 1.5f, &whole)); PUT(whole);
    PUT(as_int(nextafter(x, y)) - as_int(x)); PUT(native_divide(x, p)); PUT(native_recip(p)); PUT(native_sqrt(p));
    PUT(native_exp(x)); PUT(isequal(x, x)); PUT(isless(x, y)); PUT(isgreaterequal(x, y)); PUT(isfinite(x / 0));
    PUT(isinf(x / 0)); PUT(isnormal(x * 1e-38f)); PUT(isunordered(sqrt(x), y)); PUT(signbit(x)); PUT(sqrt(x) >= y);
}

#define INTEGERS(name, T) __kernel void name(__global const T* in, __global T* out) { \
    BEGIN(T); const T x = in[i] * 0x9e3779b97f4a7c15, y = in[i + 64] * 0xbf58476d1ce4e5b9, z = in[i + 128]; \
    PUT(abs(x)); PUT(abs_diff(x, y)); PUT(add_sat(x, y)); PUT(sub_sat(x, y)); PUT(hadd(x, y)); PUT(rhadd(x, y)); \
    PUT(clamp(x, (T)3, (T)90)); PUT(clz(z)); PUT(popcount(x)); PUT(mul_hi(x, y)); PUT(mad_hi(x, y, z)); \
    PUT(mad_sat(x, z, z)); PUT(max(x, y)); PUT(min(x, y)); PUT(rotate(x, z)); PUT(bitselect(x, y, z)); \
    PUT(select(x, y, z)); PUT(x / (z | 1)); PUT(x % (z | 1)); PUT(x >> z); PUT(x << z); PUT(x < y); PUT(x >= y); \
    PUT(~x ^ (y & z)); PUT(x > y ? x : y); PUT(x << 3 | x >> 5); PUT(convert_char_sat(x)); PUT(convert_ushort_sat(x)); \
    PUT(as_int(convert_float_rtz(x))); PUT(as_int(convert_float(x))); PUT(as_int(convert_float_rtp(x))); }
INTEGERS(chars, char)
INTEGERS(ushorts, ushort)
INTEGERS(ints, int)
INTEGERS(uints, uint)
INTEGERS(longs, long)
INTEGERS(ulongs, ulong)

__kernel void vectors(__global const float4* in, __global float4* out) {
    BEGIN(float4);
    const float4 a = in[i], b = in[i + 64];
    const int4 n = convert_int4_rte(a * 100);
    PUT(dot(a, b)); PUT(length(a.xyz)); PUT(distance(a, b)); PUT(normalize(a)); PUT(cross(a, b)); PUT(a.wzyx * b.s0);
    PUT(select(a, b, a > b)); PUT(a < b ? a : -b); PUT(convert_float4(isless(a, b))); PUT(any(n)); PUT(all(n));
    PUT(shuffle(a, as_uint4(n))); PUT(shuffle2(a, b, as_uint4(n))); PUT(fmax(a, 0.5f)); PUT(convert_float4(min(n, 7)));
    PUT(convert_float4(convert_uchar4_sat_rtn(a * 100))); PUT(convert_float4(convert_int4_rtp(a))); PUT(a[i % 4]);
    PUT(convert_float4(as_uchar4(n.x))); PUT(as_int(convert_char4(n)) % 1000); PUT(upsample((short)n.x, (ushort)n.y));
    PUT(convert_float4(mad24(n, n, n) + mul24(n, 3))); PUT((float4)(vload3(i, (__global const float*)in), 1));
    vstore3(a.xyz, 0, (__global float*)next++);
    ushort4 halves;
    vstore_half4(a, 0, (half*)&halves);
    PUT(vload_half4(0, (half*)&halves));
    vstorea_half4_rtz(b, 0, (half*)&halves);
    PUT(vloada_half4(0, (half*)&halves));
    next->y = 5;
}

typedef struct { char tag; int values[3]; float2 where; } Record;
__constant Record records[2] = {{1, {2, 3, 4}, (float2)(5, 6)}, {7, {8, 9, 10}, (float2)(11, 12)}};

int collatz(int n) {
    int steps = 0;
    for (; n > 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

__kernel void control(__global const int* in, __global int* out) {
    BEGIN(int);
    Record record = records[i % 2];
    record.values[i % 3] += in[i];
    PUT(record.tag + record.values[0] + record.values[2] + record.where.y);
    PUT(collatz(i));
    int a = 0, b = 1, table[8] = {0};
    for (int k = 0; k < i; ++k) {
        if (k % 5 == 3) continue;
        for (int j = 0; j < k; ++j) {
            if (j * k > 90) goto done;
            if (j == 4) break;
            table[(j + k) % 8] += a;
        }
        const int old = a;
        a = b;
        b = old;
    }
done:
    PUT(a); PUT(table[i % 8]);
    switch (i % 6) {
        case 0: PUT(10);
        case 2: PUT(in[i]); break;
        case 5: return;
        default: PUT(*(i % 4 == 1 ? &in[3] : &out[i * 64]));
    }
    PUT(get_work_dim() + get_num_groups(0) * get_local_size(0) + get_global_size(2) + get_group_id(0) + get_global_offset(0));
}

__kernel void sharing(__global const int* in, __global int* out) {
    __local int tile[40], counters[8];
    const int l = get_local_id(0);
    __global int* const mine = out + get_group_id(0) * 1024;
    event_t copied = async_work_group_copy(tile, in + get_group_id(0), 30, 0);
    copied = async_work_group_strided_copy(tile + 30, in, 10, 3, copied);
    if (l < 8) counters[l] = l == 4 ? -1 : 0;
    wait_group_events(1, &copied);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counters[0], tile[39 - l]); atomic_inc(&counters[1]); atomic_max(&counters[2], tile[l]);
    atomic_min(&counters[3], tile[l]); atomic_and(&counters[4], ~(1 << l)); atomic_xor(&counters[5], tile[l]);
    atomic_cmpxchg(&counters[6], 0, 9); atomic_xchg(&counters[7], 4); atomic_sub(&out[4095], l); atomic_dec(&out[4094]);
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(mine, counters, 8, 0);
    wait_group_events(1, &copied);
}

__kernel void images(read_only image2d_t in, __global float4* out) {
    BEGIN(float4);
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    const int2 at = (int2)(i % 12 - 2, i / 12);
    PUT(read_imagef(in, edge, at)); PUT(read_imagef(in, border, at)); PUT(read_imagef(in, (int2)(i % 8, 3)));
    PUT(read_imagef(in, blend, convert_float2(at) + 0.25f)); PUT(read_imagef(in, repeat, convert_float2(at) * 0.15625f));
    PUT(get_image_width(in) + get_image_dim(in).y * 100);
}

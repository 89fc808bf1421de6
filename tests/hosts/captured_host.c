// A host program to capture. It has a poor local size, and much else that a capture must cope with.
// It prints a checksum of its results, and exits with status 7.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static const char* source =
    "kernel void block_sums(global const int* in, global int* partial, local int* terms) {\n"
    "    const int lane = get_local_id(0);\n"
    "    terms[lane] = in[get_global_id(0)] * SCALE;\n"
    "    for (int length = get_local_size(0) / 2; length > 0; length /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (lane < length) terms[lane] += terms[lane + length];\n"
    "    }\n"
    "    if (lane == 0) partial[get_group_id(0)] = terms[0];\n"
    "}\n"
    "typedef struct { char sign; float by; } Shift;\n"
    "kernel void in_place(global const int* from, global int* to, global int* absent, Shift shift) {\n"
    "    to[get_global_id(0)] = from[get_global_id(0)] + shift.sign * shift.by + (absent != 0);\n"
    "}\n"
    "kernel void copy_tail(global const int* whole, global int* tail) {\n"
    "    tail[get_global_id(0)] = whole[get_global_id(0)] + whole[1024 + get_global_id(0)];\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_program program;
static size_t count = 65536;

static void launch(cl_command_queue queue, cl_kernel kernel, const size_t* offset, size_t global, const size_t* local) {
    if (clEnqueueNDRangeKernel(queue, kernel, 1, offset, &global, local, 0, NULL, NULL) != CL_SUCCESS) exit(1);
}

static cl_mem ramp(size_t length) {
    int* values = malloc(length * sizeof *values);
    for (size_t i = 0; i < length; ++i) values[i] = (int)(i % 4099);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, length * sizeof *values, values, NULL);
    free(values);
    return buffer;
}

static long total(cl_command_queue queue, cl_mem buffer, size_t length) {
    const int* values = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, length * 4, 0, NULL, NULL, NULL);
    long sum = 0;
    for (size_t i = 0; i < length; ++i) sum += values[i];
    return sum;
}

static void* sum_blocks(void* result) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "block_sums", NULL);
    const size_t local = 2;
    cl_mem in = ramp(count);
    cl_mem partial = ramp(count / local);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &partial);
    clSetKernelArg(kernel, 2, local * sizeof(int), NULL);
    for (int repeat = 0; repeat < 50; ++repeat) launch(queue, kernel, NULL, count, &local);
    *(long*)result = total(queue, partial, count / local);
    return NULL;
}

static long share_memory(void) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel in_place = clCreateKernel(program, "in_place", NULL);
    cl_mem both = ramp(2048);
    const struct {
        cl_char sign;
        cl_float by;
    } shift = {-1, 3};
    clSetKernelArg(in_place, 0, sizeof(cl_mem), &both);
    clSetKernelArg(in_place, 1, sizeof(cl_mem), &both);
    clSetKernelArg(in_place, 2, sizeof(cl_mem), NULL);
    clSetKernelArg(in_place, 3, sizeof shift, &shift);
    const size_t offset = 1024;
    for (int repeat = 0; repeat < 3; ++repeat) launch(queue, in_place, &offset, 1024, NULL);

    cl_kernel copy_tail = clCreateKernel(program, "copy_tail", NULL);
    cl_mem whole = ramp(2048);
    const cl_buffer_region region = {4096, 4096};
    cl_mem tail = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    clSetKernelArg(copy_tail, 0, sizeof(cl_mem), &whole);
    clSetKernelArg(copy_tail, 1, sizeof(cl_mem), &tail);
    const size_t local = 64;
    launch(queue, copy_tail, NULL, 1024, &local);
    return total(queue, both, 2048) + total(queue, tail, 1024);
}

int main(int argc, char** argv) {
    if (argc > 1) count = strtoul(argv[1], NULL, 10);
    cl_platform_id platform = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-D SCALE=3 -cl-mad-enable", NULL, NULL) != CL_SUCCESS) return 1;

    long sums[2] = {0, 0};
    pthread_t other;
    pthread_create(&other, NULL, sum_blocks, &sums[0]);
    sum_blocks(&sums[1]);
    pthread_join(other, NULL);
    printf("%ld %ld %ld\n", sums[0], sums[1], share_memory());
    return 7;
}

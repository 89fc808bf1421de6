// Each work-item measures how far its particle is from the one before.
//
// A __local array needs a constant size, and here that must equal the local size. So the host picks the local size
// first, and passes it to the compiler as FIXED_SIZE.

typedef struct {
    float4 position;
    float4 velocity;
    float4 history[2];
} Particle;

__kernel void spacing(__global const Particle* particles, __global float* gaps, int count) {
    __local Particle shared[FIXED_SIZE];
    const int i = get_global_id(0);
    const int lane = get_local_id(0);
    if (i < count) shared[lane] = particles[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i >= count) return;
    const float4 before = lane > 0 ? shared[lane - 1].position : particles[max(i - 1, 0)].position;
    gaps[i] = distance(shared[lane].position, before);
}

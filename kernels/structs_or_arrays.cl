// Both kernels work out each particle's momentum along x, which takes two of its eight numbers.

typedef struct {
    float x, y, z, mass, speed_x, speed_y, speed_z, charge;
} Particle;

// Memory comes in whole sectors, so the other six are fetched too.
__kernel void array_of_structs(__global const Particle* particles, __global float* momentum, int count) {
    const int i = get_global_id(0);
    if (i < count) momentum[i] = particles[i].mass * particles[i].speed_x;
}

__kernel void struct_of_arrays(__global const float* mass, __global const float* speed_x, __global float* momentum,
                               int count) {
    const int i = get_global_id(0);
    if (i < count) momentum[i] = mass[i] * speed_x[i];
}

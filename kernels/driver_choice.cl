// Both kernels number the pixels of an image.

// The range is its only idea of the image's width, so the global size cannot be rounded up.
__kernel void exact_range(__global uint* pixels) {
    const uint index = get_global_id(1) * get_global_size(0) + get_global_id(0);
    pixels[index] = index;
}

// It is told the size and turns extra work-items away, so any local size will do.
__kernel void guarded(__global uint* pixels, uint width, uint height) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) return;
    const uint index = get_global_id(1) * width + get_global_id(0);
    pixels[index] = index;
}

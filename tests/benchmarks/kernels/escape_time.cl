// The Mandelbrot set. Neighbouring work-items loop for different times.
__kernel void escape_time(__global float* steps, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) return;
    const float2 c = (float2)(3.0f * x / width - 2, 2.0f * y / height - 1);
    float2 z = 0;
    int step = 0;
    for (; step < 32 && dot(z, z) < 4; ++step) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    steps[y * width + x] = step;
}

#include "core/opencl/worker.hpp"

int main() {
    wgx::run_worker();
}

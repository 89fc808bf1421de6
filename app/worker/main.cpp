#include "core/opencl/worker.hpp"

int main() {  // NOLINT(bugprone-exception-escape): the front end reports a helper that dies
    wgx::run_worker();
}

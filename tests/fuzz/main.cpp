// libFuzzer's entry points. It runs in a folder whose `corpus` is given the seeds.
#include "core/base/files.hpp"
#include "tests/support/readers.hpp"

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    int number = 0;
    for (const std::string& seed : wgx::test::reader_seeds())
        wgx::write_file(fmt::format("corpus/seed-{}", ++number), seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    wgx::test::feed_reader({data, size});
    return 0;
}

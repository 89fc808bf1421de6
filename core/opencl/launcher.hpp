#pragma once

#include "core/opencl/output_checker.hpp"

namespace wgx {

/// Answers the requests that need an open device. Buffers are kept for as long as launches ask for the same ones.
class Launcher {
public:
    Launcher(const Device& description, const cl::Device& device, Server& server)
        : server_(server),
          queue_(description, device),
          programs_(queue_, server),
          checker_(queue_, programs_, server) {}

    int device_index() const { return queue_.description.index; }

    Built answer(const Build& request) { return programs_.build(request.program); }
    Checked answer(const Check& request);
    Timed answer(const Time& request);
    BufferBytes answer(const ReadBack& request);
    DriverChoice answer(const FindDriverChoice& request);

private:
    void prepare_memory(const Launch& launch);
    cl::Kernel& prepare(const Launch& launch);
    std::vector<double> run(const Launch& launch, int count, bool is_first);

    Server& server_;
    Queue queue_;
    Programs programs_;
    OutputChecker checker_;
    std::map<std::string, ArgumentMemory> memories_;
    std::map<unsigned, cl::Sampler> samplers_;
};

}  // namespace wgx

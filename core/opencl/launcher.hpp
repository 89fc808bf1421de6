#pragma once

#include <set>

#include "core/opencl/head_start.hpp"
#include "core/opencl/output_checker.hpp"
#include "core/opencl/programs.hpp"

namespace wgx {

/// Answers the requests that need an open device. Buffers are kept for as long as launches ask for the same ones.
class Launcher {
public:
    Launcher(const Device& description, const cl::Device& device, Server& server)
        : server_(server),
          queue_(description, device),
          programs_(queue_, server),
          checker_(queue_, server),
          head_start_(queue_) {}

    int device_index() const { return queue_.description.index; }

    Built answer(const Build& request) { return programs_.build(request.program); }
    Prepared answer(const Prepare& request) { return programs_.prepare(request); }
    Prepared answer(const Specialise& request) { return programs_.specialise(request); }
    Checked answer(const Check& request);
    Timed answer(const Time& request);
    CopyRate answer(const TimeCopy& request);
    BufferBytes answer(const ReadBack& request);
    DriverChoice answer(const FindDriverChoice& request);

private:
    /// Restoring disturbs the caches, so timing leaves alone the buffers that cannot affect it.
    enum class Restore : std::uint8_t { all, for_timing };

    bool is_ready_for(const Launch& launch) const;
    void prepare_memory(const Launch& launch);
    cl::Kernel& prepare(const Launch& launch, Guards guards);
    void evict_caches();
    void reset(const Launch& launch, Restore restore, const Time& request);
    cl::Event enqueue(const cl::Kernel& kernel, const Launch& launch);
    bool waited_for_compiler(const cl::Event& event);
    Timed run_once(const Time& request, Restore restore);
    Timed run(const Time& request, Restore restore);

    Server& server_;
    Queue queue_;
    Programs programs_;
    OutputChecker checker_;
    HeadStart head_start_;
    std::map<std::string, ArgumentMemory> memories_;
    std::map<unsigned, cl::Sampler> samplers_;
    std::optional<GuardedBuffer> eviction_buffer_;
    std::set<std::tuple<Program, std::string, Extent, std::optional<Extent>>> launched_;
};

}  // namespace wgx

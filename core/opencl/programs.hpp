#pragma once

#include "core/opencl/api.hpp"
#include "core/protocol/server.hpp"

namespace wgx {

/// Builds each distinct program once.
class Programs {
public:
    Programs(Queue& queue, Server& server) : queue_(queue), server_(server) {}

    const Built& build(const Program& program) { return entry(program).built; }
    bool has_built(const Program& program) const { return entries_.contains(program); }
    cl::Kernel& kernel(const Program& program, const std::string& name);

    Prepared prepare(const Prepare& request);
    Prepared specialise(const Specialise& request);

private:
    struct Entry {
        Built built;
        cl::Program program;
        std::map<std::string, cl::Kernel> kernels;
    };

    void use_source(std::string source);
    Entry& entry(const Program& program);
    Entry compile(const std::string& source, const std::string& options) const;
    Entry compile_with_report(const std::string& source, const std::string& options) const;

    Queue& queue_;
    Server& server_;
    BlobId source_id_ = 0;
    std::string source_;
    std::map<Program, Entry> entries_;
    /// Of the latest build of this source.
    double build_seconds_ = 0;
};

}  // namespace wgx

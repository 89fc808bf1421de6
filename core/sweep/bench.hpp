#pragma once

#include "core/protocol/helper.hpp"

namespace wgx {

/// The helpers that one job works with, and what they have already said about each program.
class Bench {
public:
    /// The worker is asked only if it has this device open.
    Bench(Helper& worker, Helper& analyzer, BlobStore& blobs, std::optional<Device> device)
        : worker(worker),
          analyzer(analyzer),
          blobs(blobs),
          device(std::move(device)),
          has_worker_(this->device.has_value()) {}

    /// A compiler that crashes gives a failed build with that as its log.
    const Built& build(const Program& program);
    /// `upcoming` are compiled meanwhile, on other cores.
    const Inspected& inspect(const Program& program, const std::vector<Program>& upcoming = {});

    /// Nothing if the analyzer cannot read the kernel.
    std::optional<KernelUses> uses(const Program& program, const std::string& kernel);

    /// The analyzer's signatures, or the driver's where only it can compile the program. Throws BuildError.
    const std::vector<Signature>& signatures(const Program& program);

    Helper& worker;
    Helper& analyzer;
    BlobStore& blobs;
    std::optional<Device> device;

private:
    bool has_worker_;
    std::map<Program, Built> built_;
    std::map<Program, Inspected> inspected_;
};

}  // namespace wgx

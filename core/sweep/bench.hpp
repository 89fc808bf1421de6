#pragma once

#include "core/protocol/helper.hpp"

namespace wgx {

/// The device's timer has been found wrong. Later launches are timed by the host, and earlier times must be dropped.
struct TimerDistrusted : std::exception {};

/// The helpers that one job works with, and what they have already said about each program.
class Bench {
public:
    Bench(Helper& worker, Helper& analyzer, BlobStore& blobs, std::optional<Device> device)
        : worker(worker),
          analyzer(analyzer),
          blobs(blobs),
          device(std::move(device)),
          has_worker(this->device.has_value()) {}

    /// A compiler that crashes gives a failed build with that as its log.
    const Built& build(const Program& program);
    /// `upcoming` are compiled meanwhile, on other cores.
    const Inspected& inspect(const Program& program, const std::vector<Program>& upcoming = {});

    /// Nothing if the analyzer cannot read the kernel.
    const std::optional<KernelUses>& uses(const Program& program, const std::string& kernel);

    /// The analyzer's signatures, or the driver's where only it can compile the program. Throws BuildError.
    const std::vector<Signature>& signatures(const Program& program);

    /// Has the worker build these meanwhile, if this job will launch anything.
    void build_ahead(const std::vector<Program>& programs, double seconds);

    /// These two launch, in the timing mode that is in force. They throw as `Helper::ask` does, and TimerDistrusted.
    Checked check(Check request, double timeout_seconds);
    Timed time(Time request, double timeout_seconds);

    /// In gigabytes a second, for a copy that moves this many bytes.
    double copy_rate(i64 bytes) { return worker.ask(TimeCopy{bytes, mode_}).gigabytes_a_second; }

    void use_cold_cache(bool cold) { mode_.cold_cache = cold; }
    /// Why times are from the host's clock. Empty if they are not.
    const std::string& timer_fault() const { return timer_fault_; }
    /// Whether the driver has compiled before a launch, since this was last asked.
    bool take_has_compiled() { return std::exchange(has_compiled_, false); }

    Helper& worker;
    Helper& analyzer;
    BlobStore& blobs;
    std::optional<Device> device;
    /// Whether the worker may be asked about `device`.
    bool has_worker;
    bool will_launch = false;

private:
    void note(const Timed& timed);

    /// The last source that the worker was sent, and its generation then.
    std::pair<BlobId, u64> delivered_source_;
    TimingMode mode_;
    ClockCheck clock_;
    std::string timer_fault_;
    bool has_compiled_ = false;
    std::map<Program, Built> built_;
    std::map<Program, Inspected> inspected_;
    std::map<std::pair<Program, std::string>, std::optional<KernelUses>> uses_;
};

}  // namespace wgx

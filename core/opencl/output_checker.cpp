#include "core/opencl/output_checker.hpp"

#include <algorithm>
#include <cstring>

namespace wgx {
namespace {

/// Below this, reading back costs less than building and launching a comparison.
constexpr i64 bytes_worth_a_kernel = 256 << 10;

/// A per-group output may be longer than the groups need. Its untouched tail must not count in a minimum.
i64 used_bytes(const Layout& layout, std::span<const std::byte> before, std::span<const std::byte> after) {
    const auto last = std::mismatch(after.rbegin(), after.rend(), before.rbegin()).first;
    return round_up(after.rend() - last, layout.size);
}

bool is_all_nan(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after) {
    // Nearly every output has a number near its start, which saves reading the rest back.
    const i64 start = std::min(after.content_bytes(), round_up(1 << 16, layout.size));
    const auto only_nan = [&](i64 bytes) {
        return wrote_only_nan(layout, HostView(before, bytes).bytes(), HostView(after, bytes).bytes());
    };
    return only_nan(start) && only_nan(after.content_bytes());
}

}  // namespace

bool OutputChecker::is_identical(const GuardedBuffer& a, const GuardedBuffer& b) {
    if (a.content_bytes() != b.content_bytes()) return false;
    if (queue_.is_cpu() || a.content_bytes() < bytes_worth_a_kernel)
        return std::memcmp(HostView(a).bytes().data(), HostView(b).bytes().data(), a.content_bytes()) == 0;

    if (flag_() == nullptr) flag_ = cl::Buffer(queue_.context, CL_MEM_COPY_HOST_PTR, sizeof token_, &token_);
    const i64 vectors = a.whole_bytes() / 16;
    cl::Kernel& kernel = programs_.support_kernel("flag_difference");
    kernel.setArg(0, a.whole());
    kernel.setArg(1, b.whole());
    kernel.setArg(2, static_cast<cl_ulong>(vectors));
    kernel.setArg(3, flag_);
    kernel.setArg(4, ++token_);
    queue_.commands.enqueueNDRangeKernel(kernel, cl::NullRange, std::min<i64>(round_up(vectors, 1024), 1 << 20));
    cl_uint flag = 0;
    queue_.commands.enqueueReadBuffer(flag_, CL_TRUE, 0, sizeof flag, &flag);
    return flag != token_;
}

void OutputChecker::keep_expected(const std::string& name, const Contents& expected) {
    if (const auto known = references_.find(name); known != references_.end() && known->second.expected == expected)
        return;
    Reference reference{GuardedBuffer(queue_, expected.bytes()), expected.bytes(), expected};
    reference.buffer.fill(expected, expected.data == 0 ? "" : server_.fetch(expected.data), true);
    references_.insert_or_assign(name, std::move(reference));
}

void OutputChecker::keep(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory, Checked& checked) {
    const GuardedBuffer& outcome = memory.outcome();
    checked.changed_nothing = checked.changed_nothing && is_identical(outcome, memory.initial());
    if (is_all_nan(layout, memory.initial(), outcome)) checked.only_nan.push_back(rule.buffer);
    if (rule.expected || rule.comparisons.empty()) return;
    Reference reference{GuardedBuffer(queue_, outcome.content_bytes())};
    reference.buffer.copy_from(outcome);
    if (std::ranges::any_of(rule.comparisons, is_fold))
        reference.used_bytes = used_bytes(layout, HostView(memory.initial()).bytes(), HostView(outcome).bytes());
    references_.insert_or_assign(rule.buffer, std::move(reference));
}

void OutputChecker::compare(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory,
                            std::optional<double> tolerance, Checked& checked) {
    const GuardedBuffer& outcome = memory.outcome();
    const Reference& reference = references_.at(rule.buffer);
    if (is_identical(reference.buffer, outcome)) return;
    const HostView wanted(reference.buffer);
    const HostView got(outcome);
    for (const Comparison comparison : rule.comparisons) {
        auto wanted_bytes = wanted.bytes();
        auto got_bytes = got.bytes();
        if (is_fold(comparison)) {
            wanted_bytes = wanted_bytes.first(reference.used_bytes);
            got_bytes = got_bytes.first(used_bytes(layout, HostView(memory.initial()).bytes(), got_bytes));
        }
        if (auto text = find_difference(rule.buffer, layout, comparison, tolerance, wanted_bytes, got_bytes))
            checked.differences.push_back({rule.buffer, comparison, std::move(*text)});
    }
}

Checked OutputChecker::check(const Check& request, std::map<std::string, ArgumentMemory>& memories) {
    Checked checked{.changed_nothing = request.keep_as_reference};
    if (request.keep_as_reference) references_.clear();
    for (const OutputRule& rule : request.rules) {
        ArgumentMemory& memory = memories.at(rule.buffer);
        const Layout& layout =
            std::ranges::find(request.launch.arguments, rule.buffer, &BoundArgument::name)->contents.layout;
        if (const auto damage = memory.outcome().guard_damage()) {
            checked.stray_write = fmt::format("it writes {} of {}", *damage, rule.buffer);
            return checked;
        }
        if (request.keep_as_reference) keep(rule, layout, memory, checked);
        if (rule.expected) keep_expected(rule.buffer, *rule.expected);
        if (!rule.comparisons.empty() && (rule.expected || !request.keep_as_reference))
            compare(rule, layout, memory, request.tolerance, checked);
    }
    return checked;
}

}  // namespace wgx

#include "core/opencl/output_checker.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/parallel.hpp"

namespace wgx {
namespace {

/// Below this, reading back costs less than building and launching a comparison.
constexpr i64 bytes_worth_a_kernel = 256 << 10;

using Bytespan = std::span<const std::byte>;

/// Whether `holds(offset, part of a, part of b)` for every part, each of whole elements. The buffers are of one length.
template <class Test>
bool all_parts(const GuardedBuffer& a, const GuardedBuffer& b, i64 element_bytes, const Test& holds) {
    const i64 step = round_up(part_bytes, element_bytes);
    for (i64 offset = 0; offset < a.content_bytes(); offset += step)
        if (!holds(offset, HostView(a, offset, step).bytes(), HostView(b, offset, step).bytes())) return false;
    return true;
}

bool same_bytes(i64 /*offset*/, Bytespan a, Bytespan b) {
    std::atomic<bool> same = true;
    parallel_for_bytes(std::ssize(a), [&](i64 start, i64 count) {
        if (same && std::memcmp(&a[start], &b[start], count) != 0) same = false;
    });
    return same;
}

/// A per-group output may be longer than the groups need. Its untouched tail must not count in a minimum.
i64 used_bytes(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after) {
    i64 used = 0;
    all_parts(before, after, 1, [&](i64 offset, Bytespan old, Bytespan now) {
        // Whole blocks go first, as comparing bytes one by one is far slower.
        constexpr std::size_t block = 4096;
        std::size_t end = now.size();
        while (end > block && std::memcmp(&old[end - block], &now[end - block], block) == 0) end -= block;
        while (end > 0 && old[end - 1] == now[end - 1]) --end;
        if (end > 0) used = offset + static_cast<i64>(end);
        return true;
    });
    return round_up(used, layout.size);
}

bool is_all_nan(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after) {
    // Nearly every output has a number near its start, which saves reading the rest back.
    const i64 start = round_up(1 << 16, layout.size);
    const auto only_nan = [&](i64 /*offset*/, Bytespan old, Bytespan now) { return wrote_only_nan(layout, old, now); };
    return only_nan(0, HostView(before, 0, start).bytes(), HostView(after, 0, start).bytes()) &&
           all_parts(before, after, layout.size, only_nan);
}

Fingerprint fingerprint_of(const GuardedBuffer& buffer, const Layout& layout, std::optional<double> tolerance) {
    Fingerprinter printer(layout, buffer.content_bytes() / layout.size);
    const i64 step = round_up(part_bytes, layout.size);
    for (i64 offset = 0; offset < buffer.content_bytes(); offset += step)
        printer.add(offset / layout.size, HostView(buffer, offset, step, true).bytes());
    return printer.finish(tolerance);
}

}  // namespace

void OutputChecker::enqueue_comparison(const GuardedBuffer& a, const GuardedBuffer& b) {
    if (flag_() == nullptr) flag_ = cl::Buffer(queue_.context, CL_MEM_COPY_HOST_PTR, sizeof token_, &token_);
    const i64 vectors = a.whole_bytes() / 16;
    cl::Kernel& kernel = programs_.support_kernel("flag_difference");
    kernel.setArg(0, a.whole());
    kernel.setArg(1, b.whole());
    kernel.setArg(2, static_cast<cl_ulong>(vectors));
    kernel.setArg(3, flag_);
    kernel.setArg(4, ++token_);
    queue_.commands.enqueueNDRangeKernel(kernel, cl::NullRange, std::min<i64>(round_up(vectors, 1024), 1 << 22));
}

bool OutputChecker::is_identical(const GuardedBuffer& a, const GuardedBuffer& b) {
    if (a.content_bytes() != b.content_bytes()) return false;
    if (queue_.is_cpu() || a.content_bytes() < bytes_worth_a_kernel) return all_parts(a, b, 1, same_bytes);
    enqueue_comparison(a, b);
    cl_uint flag = 0;
    queue_.commands.enqueueReadBuffer(flag_, CL_TRUE, 0, sizeof flag, &flag);
    return flag != token_;
}

void OutputChecker::keep_expected(const std::string& name, const Contents& expected) {
    if (const auto known = references_.find(name); known != references_.end() && known->second.expected == expected)
        return;
    Reference reference{GuardedBuffer(queue_, expected.bytes(), GuardedBuffer::Use::copy), expected.bytes(), expected};
    reference.buffer.fill(expected, server_.source_of(expected), true);
    references_.insert_or_assign(name, std::move(reference));
}

void OutputChecker::keep(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory, Checked& checked) {
    const GuardedBuffer& outcome = memory.outcome();
    checked.changed_nothing = checked.changed_nothing && is_identical(outcome, memory.initial());
    if (is_all_nan(layout, memory.initial(), outcome)) checked.only_nan.push_back(rule.buffer);
    if (rule.expected || rule.comparisons.empty()) return;
    Reference reference{GuardedBuffer(queue_, outcome.content_bytes(), GuardedBuffer::Use::copy)};
    reference.buffer.copy_from(outcome);
    if (std::ranges::any_of(rule.comparisons, is_fold))
        reference.used_bytes = used_bytes(layout, memory.initial(), outcome);
    references_.insert_or_assign(rule.buffer, std::move(reference));
}

void OutputChecker::compare(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory,
                            std::optional<double> tolerance, Checked& checked) {
    const GuardedBuffer& outcome = memory.outcome();
    const Reference& reference = references_.at(rule.buffer);
    if (is_identical(reference.buffer, outcome)) return;
    for (const Comparison comparison : rule.comparisons) {
        std::optional<std::string> text;
        const auto agree = [&](i64 offset, Bytespan wanted, Bytespan got) {
            text = find_difference(rule.buffer, layout, comparison, tolerance, wanted, got,
                                   {offset / layout.size, outcome.content_bytes() / layout.size});
            return !text;
        };
        if (is_fold(comparison)) {
            agree(0, HostView(reference.buffer, 0, reference.used_bytes).bytes(),
                  HostView(outcome, 0, used_bytes(layout, memory.initial(), outcome)).bytes());
        } else if (reference.buffer.content_bytes() != outcome.content_bytes()) {
            text = fmt::format("{} has {} elements, not {}", rule.buffer, outcome.content_bytes() / layout.size,
                               reference.buffer.content_bytes() / layout.size);
        } else if (comparison == Comparison::sorted) {
            agree(0, HostView(reference.buffer).bytes(), HostView(outcome).bytes());
        } else {
            all_parts(reference.buffer, outcome, layout.size, agree);
        }
        if (text) checked.differences.push_back({rule.buffer, comparison, std::move(*text)});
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
        if (request.takes_fingerprints && !rule.comparisons.empty())
            checked.fingerprints[rule.buffer] = fingerprint_of(memory.outcome(), layout, request.tolerance);
        if (request.keep_as_reference) keep(rule, layout, memory, checked);
        if (rule.expected) keep_expected(rule.buffer, *rule.expected);
        if (!rule.comparisons.empty() && (rule.expected || !request.keep_as_reference))
            compare(rule, layout, memory, request.tolerance, checked);
    }
    return checked;
}

}  // namespace wgx

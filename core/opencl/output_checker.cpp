#include "core/opencl/output_checker.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/parallel.hpp"

namespace wgx {
namespace {

using Bytespan = std::span<const std::byte>;

/// Whether `holds(offset, part of a, part of b)` for every part up to `end`, each of whole elements.
template <class Test>
bool all_parts(const GuardedBuffer& a, const GuardedBuffer& b, i64 end, i64 element_bytes, const Test& holds) {
    for (i64 offset = 0, step = 0; offset < end; offset += step) {
        step = round_up(std::min(part_bytes, end - offset), element_bytes);
        if (!holds(offset, HostView(a, offset, step).bytes(), HostView(b, offset, step, true).bytes())) return false;
    }
    return true;
}

/// Where the last block that differs ends, or 0.
i64 end_of_differences(Bytespan a, Bytespan b, i64 block_bytes) {
    std::mutex mutex;
    i64 last = 0;
    parallel_for_bytes(std::ssize(a), [&](i64 start, i64 count) {
        i64 end = start + count;
        const auto length = [&] { return std::min(block_bytes, end - start); };
        while (end > start && std::memcmp(&a[end - length()], &b[end - length()], length()) == 0) end -= length();
        const std::scoped_lock lock(mutex);
        if (end > start) last = std::max(last, end);
    });
    return last;
}

bool is_all_nan(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after) {
    // Nearly every output has a number near its start, which saves reading the rest back.
    const i64 start = round_up(1 << 16, layout.size);
    const auto only_nan = [&](i64 /*offset*/, Bytespan old, Bytespan now) { return wrote_only_nan(layout, old, now); };
    return only_nan(0, HostView(before, 0, start).bytes(), HostView(after, 0, start).bytes()) &&
           all_parts(before, after, after.content_bytes(), layout.size, only_nan);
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
    if (end_() == nullptr) end_ = cl::Buffer(queue_.context, CL_MEM_READ_WRITE, sizeof(cl_uint));
    if (std::exchange(is_end_set_, false)) queue_.commands.enqueueFillBuffer(end_, cl_uint{0}, 0, sizeof(cl_uint));
    const i64 vectors = a.whole_bytes() / 16;
    queue_.launch_support("find_last_difference", vectors, a.whole(), b.whole(), static_cast<cl_ulong>(vectors), end_);
}

i64 OutputChecker::differing_bytes(const GuardedBuffer& a, const GuardedBuffer& b) {
    constexpr i64 block_bytes = 16 << 10;
    i64 end = 0;
    if (!a.is_worth_a_kernel()) {
        all_parts(a, b, a.content_bytes(), 1, [&](i64 offset, Bytespan x, Bytespan y) {
            if (const i64 within = end_of_differences(x, y, block_bytes); within > 0) end = offset + within;
            return true;
        });
        return end;
    }
    enqueue_comparison(a, b);
    cl_uint blocks = 0;
    queue_.commands.enqueueReadBuffer(end_, CL_TRUE, 0, sizeof blocks, &blocks);
    is_end_set_ = blocks > 0;
    return std::min(a.content_bytes(), blocks * block_bytes);
}

/// A per-group output may be longer than the groups need. Its untouched tail must not count in a minimum.
i64 OutputChecker::used_bytes(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after) {
    constexpr i64 tail_bytes = 32 << 10;
    const i64 start = std::max<i64>(0, differing_bytes(before, after) - tail_bytes);
    return round_up(start + end_of_differences(HostView(before, start, tail_bytes).bytes(),
                                               HostView(after, start, tail_bytes).bytes(), 1),
                    layout.size);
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
    checked.changed_nothing = checked.changed_nothing && differing_bytes(outcome, memory.initial()) == 0;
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
    Reference& reference = references_.at(rule.buffer);
    const bool same_length = reference.buffer.content_bytes() == outcome.content_bytes();
    const i64 differing = same_length ? differing_bytes(reference.buffer, outcome) : 0;
    if (same_length && differing == 0) return;
    const i64 used = std::ranges::any_of(rule.comparisons, is_fold) ? used_bytes(layout, memory.initial(), outcome) : 0;
    std::optional<Folds> folds;
    for (const Comparison comparison : rule.comparisons) {
        std::optional<std::string> text;
        const auto agree = [&](i64 offset, Bytespan wanted, Bytespan got) {
            text = find_difference(
                rule.buffer, layout, comparison, tolerance, wanted, got,
                {offset / layout.size, outcome.content_bytes() / layout.size, offset + std::ssize(got) >= differing});
            return !text;
        };
        if (is_fold(comparison)) {
            if (std::exchange(reference.folded_as, layout) != layout)
                reference.folds = folds_of(layout, HostView(reference.buffer, 0, reference.used_bytes, true).bytes());
            if (!folds) folds = folds_of(layout, HostView(outcome, 0, used, true).bytes());
            text = fold_difference(rule.buffer, layout, comparison, tolerance, reference.folds, *folds);
        } else if (!same_length) {
            text = fmt::format("{} has {} elements, not {}", rule.buffer, outcome.content_bytes() / layout.size,
                               reference.buffer.content_bytes() / layout.size);
        } else if (comparison == Comparison::sorted) {
            agree(0, HostView(reference.buffer).bytes(), HostView(outcome).bytes());
        } else {
            // Enough is read to show the values' typical size, however early the differences end.
            const i64 end = std::min(outcome.content_bytes(), std::max(differing, bytes_worth_a_kernel));
            // Partial results of another number nearly always differ from the start, which saves reading the rest.
            constexpr i64 glance_bytes = 4 << 10;
            if (std::abs(used - reference.used_bytes) <= used / 100 || rule.comparisons.size() == 1 ||
                all_parts(reference.buffer, outcome, std::min(end, glance_bytes), layout.size, agree))
                all_parts(reference.buffer, outcome, end, layout.size, agree);
        }
        if (text) checked.differences.push_back({rule.buffer, comparison, std::move(*text)});
    }
}

/// The usual outcome, which the device can show in one step, as its comparison takes in the guards too.
bool OutputChecker::is_plainly_right(const OutputRule& rule, const GuardedBuffer& outcome) {
    if (rule.expected || rule.comparisons != std::vector{Comparison::elements} || !outcome.is_worth_a_kernel())
        return false;
    const GuardedBuffer& reference = references_.at(rule.buffer).buffer;
    return reference.content_bytes() == outcome.content_bytes() && differing_bytes(reference, outcome) == 0;
}

bool OutputChecker::lacks_reference_for(const Check& request) const {
    return !request.keep_as_reference && std::ranges::any_of(request.rules, [&](const OutputRule& rule) {
        return !rule.comparisons.empty() && !rule.expected && !references_.contains(rule.buffer);
    });
}

Checked OutputChecker::check(const Check& request, std::map<std::string, ArgumentMemory>& memories) {
    Checked checked{.changed_nothing = request.keep_as_reference};
    if (request.keep_as_reference) references_.clear();
    for (const OutputRule& rule : request.rules) {
        ArgumentMemory& memory = memories.at(rule.buffer);
        if (!request.keep_as_reference && !request.takes_fingerprints && is_plainly_right(rule, memory.outcome()))
            continue;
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

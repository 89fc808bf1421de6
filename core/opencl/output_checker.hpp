#pragma once

#include "core/opencl/device_memory.hpp"
#include "core/protocol/server.hpp"

namespace wgx {

/// Keeps the reference launch's outputs, and compares later launches' with them.
class OutputChecker {
public:
    OutputChecker(Queue& queue, Server& server) : queue_(queue), server_(server) {}

    bool lacks_reference_for(const Check& request) const;

    /// `memories` holds the launch's buffers and images by name.
    Checked check(const Check& request, std::map<std::string, ArgumentMemory>& memories);

    /// Reads all of both buffers on the device, which are of one length.
    void enqueue_comparison(const GuardedBuffer& a, const GuardedBuffer& b);

private:
    struct Reference {
        GuardedBuffer buffer;
        /// Up to the last element that the kernel changed.
        i64 used_bytes = 0;
        std::optional<Contents> expected;
        /// Of the used part, in the layout that last needed them. A parameter may change an output's type.
        Folds folds;
        std::optional<Layout> folded_as;
    };

    bool is_plainly_right(const OutputRule& rule, const GuardedBuffer& outcome);
    void keep(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory, Checked& checked);
    void keep_expected(const std::string& name, const Contents& expected);
    void compare(const OutputRule& rule, const Layout& layout, ArgumentMemory& memory, std::optional<double> tolerance,
                 Checked& checked);
    /// The two, of one length, are the same from here on. It may be some way past the last difference, and is 0 if
    /// there is none.
    i64 differing_bytes(const GuardedBuffer& a, const GuardedBuffer& b);
    i64 used_bytes(const Layout& layout, const GuardedBuffer& before, const GuardedBuffer& after);

    Queue& queue_;
    Server& server_;
    std::map<std::string, Reference> references_;
    cl::Buffer end_;
    bool is_end_set_ = true;
};

}  // namespace wgx

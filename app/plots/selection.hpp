#pragma once

#include <memory>

#include "core/report/report.hpp"

namespace wgx {

/// Views share one report, which nothing changes. It may be null.
using SharedReport = std::shared_ptr<const Report>;

/// One result of a report, or none.
struct Selection {
    int kernel = -1;
    int result = -1;

    bool operator==(const Selection&) const = default;

    const Result* in(const SharedReport& report) const {
        if (!report || kernel < 0 || kernel >= std::ssize(report->kernels)) return nullptr;
        const auto& results = report->kernels[kernel].results;
        return result >= 0 && result < std::ssize(results) ? &results[result] : nullptr;
    }
};

}  // namespace wgx

#pragma once

#include "app/plots/selection.hpp"

namespace wgx {

/// The runs that later ones are compared with.
class Baselines {
public:
    /// With no title, it is numbered. Only the latest few are kept, as a chart can show no more.
    void add(SharedReport report, std::string title = {});
    void clear() { pinned_.clear(); }
    std::vector<std::string> titles() const;

    /// `report` beside every baseline but itself.
    SharedReport laidOver(const SharedReport& report) const;

private:
    std::vector<std::pair<std::string, SharedReport>> pinned_;
    int runs_ = 0;
};

}  // namespace wgx

#pragma once

#include <memory>

#include "app/plots/painted_view.hpp"
#include "core/memory/footprint.hpp"
#include "core/report/trace_report.hpp"

namespace wgx {

/// A trace seen through a focus, with every default worked out. Copies are cheap.
struct MemoryScene {
    MemoryScene() = default;
    /// Reuses the footprint of `previous` if only the step or the view differs.
    MemoryScene(std::shared_ptr<const Trace> shown, const TraceFocus& focus, const MemoryScene& previous);

    std::shared_ptr<const Trace> trace;
    std::shared_ptr<const Footprint> footprint = std::make_shared<Footprint>();
    std::string buffer;
    i64 firstItem = 0;
    i64 itemCount = 0;
    i64 step = 0;
    i64 rowBytes = 1;

    i64 operationCount() const { return std::ssize(footprint->operations()); }
    const Site& siteOf(i64 operation) const { return trace->sites.at(footprint->operations().at(operation).site); }
    /// Sectors or passes, summed over the warps in view.
    i64 costOf(i64 operation) const;
    QString costText(i64 operation) const;
    /// Lane, index, address and line.
    QString tooltipFor(i64 operation, const LaneAccess& access) const;
    /// What the current operation's access costs and why, or why there is nothing to see.
    QString caption() const;
    /// `focus` with this scene's buffer, so that the next side shows the same one.
    TraceFocus followedBy(TraceFocus focus) const {
        focus.buffer = buffer;
        return focus;
    }
};

/// A picture of a scene.
class MemoryView : public PaintedView {
    Q_OBJECT

public:
    static MemoryView* create(TraceFocus::View view);

    void setScene(MemoryScene scene);
    /// What the marks mean.
    virtual QString key() const = 0;

signals:
    void stepPicked(wgx::i64 step);

protected:
    MemoryView() { setMinimumSize(200, 90); }
    virtual void sceneChanged(const MemoryScene& /*previous*/) {}
    const MemoryScene& scene() const { return scene_; }

private:
    MemoryScene scene_;
};

}  // namespace wgx

#pragma once

#include <QWidget>

#include "app/gui/session/session.hpp"
#include "app/plots/memory_scene.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace wgx {

/// One side of the Memory tab: a kernel at a local size, traced in the background and drawn.
class MemoryPane : public QWidget {
    Q_OBJECT

public:
    /// The second pane may be left empty.
    MemoryPane(Session& session, bool isSecond);

    /// Traces again. `options` names the architecture and the group.
    void retrace(const TraceOptions& options);
    void setFocusOn(const TraceFocus& focus);
    /// Offers the source's kernels, keeping the choice if it can.
    void refreshKernels();
    void choose(const std::string& kernel, const Configuration& configuration);

    std::string kernel() const;
    const MemoryScene& scene() const { return scene_; }
    const MemoryView& view() const { return *view_; }

signals:
    void traced();
    void stepPicked(wgx::i64 step);

private:
    void startTrace(bool withSample);
    void showTrace(std::shared_ptr<const Trace> trace, const QString& problem);

    Session& session_;
    bool isSecond_;
    QComboBox* kernels_;
    QLineEdit* local_;
    QLabel* caption_;
    QVBoxLayout* layout_;
    MemoryView* view_ = nullptr;
    TraceOptions options_;
    Parameters parameters_;
    TraceFocus focus_;
    MemoryScene scene_;
    QString problem_;
    u64 traces_ = 0;
    QTimer sampleSoon_;
    bool isSampling_ = false;
    std::stop_source sampling_;
};

}  // namespace wgx

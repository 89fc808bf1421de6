#pragma once

#include <QWidget>

#include "app/engine/exports.hpp"
#include "app/gui/session/session.hpp"

namespace wgx {

/// A tab. It is redrawn only while it can be seen, and it says what the Export menu writes.
class Page : public QWidget {
    Q_OBJECT

public:
    explicit Page(Session& session);

    /// Makes a file's bytes on any thread. Empty if there is nothing to export yet.
    using Exporter = std::function<std::string(ExportFormat)>;
    virtual Exporter exporter() const;

signals:
    void exporterChanged();

protected:
    virtual void refresh() = 0;
    /// Refreshes now if the page can be seen, and otherwise when it next is.
    void invalidate();
    void showEvent(QShowEvent* event) override;

    Session& session() const { return session_; }

private:
    Session& session_;
    bool stale_ = true;
    QTimer resting_;
};

}  // namespace wgx

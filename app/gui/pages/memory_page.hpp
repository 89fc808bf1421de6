#pragma once

#include "app/gui/pages/page.hpp"

class QLabel;

namespace wgx {

class ArchitecturePicker;
class MemoryControls;
class MemoryPane;
class TableView;

/// One or two traces side by side, above a table of their accesses that is linked both ways with the source.
class MemoryPage : public Page {
    Q_OBJECT

public:
    explicit MemoryPage(Session& session);

    Exporter exporter() const override;

private:
    void refresh() override;
    void showTraces();
    void showFocus();
    void followSelection();
    void pickSite(int row);
    void pickLine(const QString& file, int line);
    std::vector<std::shared_ptr<const Trace>> traces() const;

    MemoryControls* controls_;
    ArchitecturePicker* architecture_;
    std::array<MemoryPane*, 2> panes_;
    QLabel* key_;
    TableView* table_;
    /// The pane and the site of each row.
    std::vector<std::pair<MemoryPane*, int>> rows_;
};

}  // namespace wgx

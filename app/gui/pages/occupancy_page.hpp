#pragma once

#include "app/gui/pages/page.hpp"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace wgx {

class ArchitecturePicker;
class OccupancyChart;
class TableView;
class WhatIfChart;

/// The occupancy of the selected size; or, with no sweep, a calculator. Any input can be typed over.
class OccupancyPage : public Page {
    Q_OBJECT

public:
    explicit OccupancyPage(Session& session);

    Exporter exporter() const override;

private:
    QLayout* makeInputs();
    QWidget* makeViews();
    void refresh() override;
    OccupancyQuestion question(const KernelResults* kernel) const;
    const KernelResults* shownKernel() const;
    void pickRow(int row);

    ArchitecturePicker* architecture_;
    QComboBox* kernels_;
    QLineEdit* local_;
    QLineEdit* registers_;
    QLineEdit* localBytes_;
    QPushButton* measure_;
    QLabel* headline_;
    QLabel* details_;
    QLabel* key_;
    QLabel* advice_;
    OccupancyChart* chart_;
    std::array<WhatIfChart*, 3> whatIfs_;
    TableView* table_;
    std::shared_ptr<const OccupancyReport> report_;
};

}  // namespace wgx

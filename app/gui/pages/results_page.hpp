#pragma once

#include "app/gui/pages/page.hpp"

class QLabel;

namespace wgx {

class TableView;

/// Every result as a row, with the whole reason for the selected one.
class ResultsPage : public Page {
    Q_OBJECT

public:
    explicit ResultsPage(Session& session);

private:
    void refresh() override;
    void showSelection();

    TableView* table_;
    QLabel* detail_;
    std::vector<Selection> rows_;
};

}  // namespace wgx

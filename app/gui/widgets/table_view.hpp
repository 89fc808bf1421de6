#pragma once

#include <QTableView>

#include "core/report/table.hpp"

class QSortFilterProxyModel;

namespace wgx {

class TableModel;

/// Shows any Table, sortable by its values. Rows are numbered as in the table, however they are sorted.
class TableView : public QTableView {
    Q_OBJECT

public:
    TableView();

    void setTable(Table table);
    /// -1 selects none. Does not emit `rowPicked`.
    void selectTableRow(int row);

signals:
    void rowPicked(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    TableModel* model_;
    QSortFilterProxyModel* sorted_;
    bool updating_ = false;
};

}  // namespace wgx

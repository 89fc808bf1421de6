#include "app/gui/widgets/table_view.hpp"

#include <QClipboard>
#include <QCollator>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

#include "app/plots/style.hpp"

namespace wgx {

constexpr const char* cell_gap = "  ";

class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(Table table) {
        beginResetModel();
        table_ = std::move(table);
        endResetModel();
    }

    const Table& table() const { return table_; }
    const Cell& cell(const QModelIndex& index) const { return table_.rows[index.row()][index.column()]; }
    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::DisplayRole) return qt(cell(index).shown);
        if (role == Qt::ToolTipRole && cell(index).shown.size() > 24) return plain_tooltip(cell(index).shown);
        if (role == Qt::TextAlignmentRole && std::holds_alternative<double>(cell(index).value))
            return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation == Qt::Vertical) return {};
        // A heading stays over its numbers, which would otherwise seem to belong to the next one.
        const auto has_number = [&](const auto& row) { return std::holds_alternative<double>(row[section].value); };
        if (role == Qt::DisplayRole) return qt(table_.columns[section].title) + cell_gap;
        if (role == Qt::TextAlignmentRole && std::ranges::any_of(table_.rows, has_number))
            return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        return role == Qt::ToolTipRole ? plain_tooltip(table_.columns[section].meaning) : QVariant();
    }

private:
    Table table_;
};

namespace {

/// Keeps a number from running into the text of the next column.
class SpacedCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        return value.toString() + cell_gap;
    }
};

/// Numbers by value with blanks after them, and text as people count: 8x8 before 16x16.
class ValueSorter : public QSortFilterProxyModel {
public:
    ValueSorter(TableModel& model, QObject* parent)
        : QSortFilterProxyModel(parent), model_(model), collator_(QLocale::English) {
        collator_.setNumericMode(true);
        setSourceModel(&model);
    }

private:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override {
        const auto* const a = std::get_if<double>(&model_.cell(left).value);
        const auto* const b = std::get_if<double>(&model_.cell(right).value);
        if (a != nullptr || b != nullptr) return a != nullptr && (b == nullptr || *a < *b);
        return collator_(qt(model_.cell(left).shown), qt(model_.cell(right).shown));
    }

    const TableModel& model_;
    QCollator collator_;
};

}  // namespace

TableView::TableView() : model_(new TableModel(this)), sorted_(new ValueSorter(*model_, this)) {
    setModel(sorted_);
    setItemDelegate(new SpacedCells(this));
    sortByColumn(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setResizeContentsPrecision(60);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& selected) {
        if (!updating_ && !selected.isEmpty()) emit rowPicked(sorted_->mapToSource(selected.first().topLeft()).row());
    });
}

void TableView::setTable(Table table) {
    const QScopedValueRollback updating(updating_, true);
    model_->setTable(std::move(table));
    for (int column = 0; column < model_->columnCount({}); ++column)
        setColumnHidden(column, !model_->table().is_shown(column));
    resizeColumnsToContents();
}

void TableView::selectTableRow(int row) {
    const QScopedValueRollback updating(updating_, true);
    const QModelIndex index = sorted_->mapFromSource(model_->index(row, 0));
    if (!index.isValid()) return clearSelection();
    selectRow(index.row());
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
    QStringList texts;
    for (const QModelIndex& index : selectedIndexes()) texts << index.data().toString();
    QGuiApplication::clipboard()->setText(texts.join('\t'));
}

}  // namespace wgx

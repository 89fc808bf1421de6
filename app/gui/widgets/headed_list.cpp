#include "app/gui/widgets/headed_list.hpp"

#include <QStyledItemDelegate>

#include "app/plots/style.hpp"

namespace wgx {
namespace {

constexpr int heading_role = Qt::UserRole + 1;

/// Draws a bold line over an item's wrapped text.
class HeadedItemDelegate : public QStyledItemDelegate {
public:
    explicit HeadedItemDelegate(QListWidget& list) : QStyledItemDelegate(&list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int width = std::max(50, list_.viewport()->width() - 2 * inset);
        const QRect text = option.fontMetrics.boundingRect({0, 0, width, 0}, Qt::TextWordWrap, index.data().toString());
        return {width, text.height() + headingHeight(option, index) + 2 * inset};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        if (option.state.testFlag(QStyle::State_MouseOver))
            painter->fillRect(option.rect, shade(list_.palette(), 0.07));
        if (isSelected) painter->fillRect(option.rect, option.palette.highlight());
        const QRect inner = option.rect.adjusted(inset, inset, -inset, 0);
        painter->setPen(isSelected ? option.palette.color(QPalette::HighlightedText)
                                   : shade(list_.palette(), index.flags() == Qt::NoItemFlags ? 0.65 : 1));
        painter->drawText(inner.adjusted(0, headingHeight(option, index), 0, 0), Qt::TextWordWrap,
                          index.data().toString());
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->drawText(
            inner, 0,
            QFontMetrics(bold).elidedText(index.data(heading_role).toString(), Qt::ElideRight, inner.width()));
        painter->restore();
    }

private:
    static constexpr int inset = 4;

    static int headingHeight(const QStyleOptionViewItem& option, const QModelIndex& index) {
        return index.data(heading_role).isValid() ? option.fontMetrics.lineSpacing() : 0;
    }

    QListWidget& list_;
};

}  // namespace

HeadedList::HeadedList() {
    setItemDelegate(new HeadedItemDelegate(*this));
    setWordWrap(true);
    setResizeMode(Adjust);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
}

void HeadedList::addEntry(const QString& heading, const QString& text, const QVariant& value) {
    auto* const item = new QListWidgetItem(text, this);
    item->setData(heading_role, heading);
    item->setData(Qt::UserRole, value);
    item->setData(Qt::AccessibleTextRole, heading + ". " + text);
}

void HeadedList::addNote(const QString& text) {
    (new QListWidgetItem(text, this))->setFlags(Qt::NoItemFlags);
}

}  // namespace wgx

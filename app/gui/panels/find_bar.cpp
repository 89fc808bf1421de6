#include "app/gui/panels/find_bar.hpp"

#include <QGuiApplication>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>
#include <Qsci/qsciscintilla.h>

#include "app/gui/widgets/theme.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace wgx {

FindBar::FindBar(QsciScintilla& editor) : editor_(editor), wanted_(new QLineEdit), outcome_(new QLabel) {
    wanted_->setObjectName("find-text");
    wanted_->setAccessibleName(tr("Text to find"));
    wanted_->setPlaceholderText(tr("Find"));
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, 2, 2);
    layout->setSpacing(2);
    layout->addWidget(wanted_, 1);
    layout->addWidget(outcome_);
    const auto addButton = [&](Glyph glyph, const QString& help, const std::function<void()>& clicked) {
        auto* const button = new QToolButton;
        button->setIcon(icon_of(glyph));
        button->setAutoRaise(true);
        button->setToolTip(help);
        button->setAccessibleName(help);
        connect(button, &QToolButton::clicked, this, clicked);
        layout->addWidget(button);
    };
    addButton(Glyph::up, tr("Previous (Shift+F3)"), [this] { findAgain(false); });
    addButton(Glyph::down, tr("Next (F3)"), [this] { findAgain(true); });
    addButton(Glyph::close, tr("Close (Esc)"), [this] { finish(); });
    connect(wanted_, &QLineEdit::textEdited, this, [this] { find(true, false); });
    connect(wanted_, &QLineEdit::returnPressed, this,
            [this] { findAgain(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
    hide();
}

void FindBar::begin() {
    if (editor_.hasSelectedText() && !editor_.selectedText().contains('\n')) wanted_->setText(editor_.selectedText());
    show();
    wanted_->selectAll();
    wanted_->setFocus();
}

void FindBar::findAgain(bool forwards) {
    wanted_->text().isEmpty() ? begin() : find(forwards, forwards);
}

void FindBar::find(bool forwards, bool pastSelection) {
    int line = 0;
    int column = 0;
    editor_.lineIndexFromPosition(
        static_cast<int>(editor_.SendScintilla(pastSelection ? QsciScintilla::SCI_GETSELECTIONEND
                                                             : QsciScintilla::SCI_GETSELECTIONSTART)),
        &line, &column);
    const bool found = editor_.findFirst(wanted_->text(), false, false, false, true, forwards, line, column);
    outcome_->setText(found || wanted_->text().isEmpty() ? "" : tr("Not found"));
}

void FindBar::finish() {
    hide();
    editor_.setFocus();
}

bool FindBar::event(QEvent* event) {
    const auto* const key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr || key->key() != Qt::Key_Escape) return QWidget::event(event);
    if (event->type() == QEvent::KeyPress) finish();
    event->accept();
    return true;
}

}  // namespace wgx

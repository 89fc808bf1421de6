#include "app/gui/widgets/widgets.hpp"

#include "app/gui/widgets/theme.hpp"
#include "app/plots/style.hpp"

namespace wgx {

QLabel* plain_label(const QString& text) {
    auto* const label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40);
    return label;
}

namespace {

QLabel* tinted_label(const QString& text, QColor (*colour_in)(const QPalette&)) {
    QLabel* const label = plain_label(text);
    follow_theme(*label, [=] {
        QPalette tinted;
        tinted.setColor(QPalette::WindowText, colour_in(tinted));
        tinted.setColor(QPalette::Text, tinted.color(QPalette::WindowText));
        label->setPalette(tinted);
    });
    return label;
}

}  // namespace

QLabel* note_label(const QString& text) {
    QLabel* const label = tinted_label(text, [](const QPalette& palette) { return shade(palette, 0.7); });
    label->setFont(smaller(label->font()));
    return label;
}

QLabel* error_label() {
    return tinted_label({}, error_colour);
}

QLabel* heading_label(const QString& text) {
    QLabel* const label = plain_label(text);
    QFont bold = label->font();
    bold.setBold(true);
    label->setFont(bold);
    return label;
}

void show_text(QLabel& label, const QString& text) {
    label.setText(text);
    label.setHidden(text.isEmpty());
}

QString as_sentence(const std::string& text) {
    QString sentence = qt(text);
    if (sentence.isEmpty()) return sentence;
    // A first word that is a path or a name keeps its case.
    const QString first = sentence.section(' ', 0, 0);
    if (!first.contains('/') && !first.contains('.') && !first.contains('_')) sentence[0] = sentence[0].toUpper();
    return sentence.endsWith('.') ? sentence : sentence + '.';
}

}  // namespace wgx

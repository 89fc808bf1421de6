#include "app/gui/widgets.hpp"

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

QLabel* note_label(const QString& text) {
    QLabel* const label = plain_label(text);
    label->setFont(smaller(label->font()));
    set_text_colour(*label, shade(label->palette(), 0.7));
    return label;
}

void show_text(QLabel& label, const QString& text) {
    label.setText(text);
    label.setHidden(text.isEmpty());
}

void set_text_colour(QWidget& widget, const QColor& colour) {
    QPalette palette;
    palette.setColor(QPalette::WindowText, colour);
    palette.setColor(QPalette::Text, colour);
    widget.setPalette(palette);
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

#pragma once

#include <QLabel>

namespace wgx {

/// Wraps, can be selected, and never reads its text as markup.
QLabel* plain_label(const QString& text = {});

/// A plain label in a quieter colour, for keys and methods.
QLabel* note_label(const QString& text = {});

QLabel* error_label();
QLabel* heading_label(const QString& text);

/// Sets the text, and hides the label if there is none.
void show_text(QLabel& label, const QString& text);

/// With a capital letter and a full stop.
QString as_sentence(const std::string& text);

}  // namespace wgx

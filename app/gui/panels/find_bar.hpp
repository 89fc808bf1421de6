#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QsciScintilla;

namespace wgx {

/// Finds text in an editor as it is typed. Hidden until `begin`.
class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(QsciScintilla& editor);

    void begin();
    void findAgain(bool forwards);

protected:
    bool event(QEvent* event) override;

private:
    void find(bool forwards, bool pastSelection);
    void finish();

    QsciScintilla& editor_;
    QLineEdit* wanted_;
    QLabel* outcome_;
};

}  // namespace wgx

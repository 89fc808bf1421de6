#pragma once

#include <QTabWidget>

#include "app/gui/session/session.hpp"

class QPlainTextEdit;

namespace wgx {

class HeadedList;

/// Build errors and findings, each leading to its line; and, apart from them, what the kernel printed.
class FindingsPanel : public QTabWidget {
    Q_OBJECT

public:
    explicit FindingsPanel(Session& session);

    QSize sizeHint() const override { return {480, 190}; }

private:
    void refresh();

    Session& session_;
    HeadedList* list_;
    QPlainTextEdit* printed_;
    std::vector<Finding> findings_;
};

}  // namespace wgx

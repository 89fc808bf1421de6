#pragma once

#include <QFrame>

#include "app/gui/session/session.hpp"

class QLabel;
class QProgressBar;

namespace wgx {

/// The answer in a sentence; or the progress, the problem, or what to do next.
class VerdictBanner : public QFrame {
    Q_OBJECT

public:
    explicit VerdictBanner(Session& session);

private:
    void refresh();
    QString headline() const;
    QString contrastsText() const;
    QString problemText() const;

    Session& session_;
    QLabel* verdict_;
    QLabel* contrasts_;
    QLabel* problem_;
    QProgressBar* progress_;
};

}  // namespace wgx

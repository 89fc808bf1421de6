#pragma once

#include <QLabel>
#include <QLineEdit>

#include "app/gui/session/session.hpp"

namespace wgx {

/// A line of the form, which shows its own setting's problem beneath it. The editor's object name is the setting.
class SettingField : public QWidget {
    Q_OBJECT

public:
    using Writer = std::function<void(Experiment&, const std::string& text)>;

    SettingField(Session& session, std::string setting, const Writer& write);

    QLineEdit& editor() { return *editor_; }
    /// Leaves the cursor alone if the text is already this.
    void setText(const std::string& text);

    /// Shows what stands in for a blank field, and why. An empty reason means that there is no guess.
    void setGuess(const std::string& guess, const std::string& reason);

private:
    void showProblem();

    Session& session_;
    std::string setting_;
    QLineEdit* editor_;
    QLabel* problem_;
    QString guess_;
    QAction* takeGuess_;
};

}  // namespace wgx

#pragma once

#include <QFormLayout>
#include <QScrollArea>

#include "app/gui/panels/setting_field.hpp"

namespace wgx {

/// The experiment as a form.
class SetupPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit SetupPanel(Session& session);

    QSize sizeHint() const override { return {340, 400}; }

    struct Setting;

private:
    void addHeading(const QString& title);
    void addSettings(const std::vector<Setting>& settings);
    void addPaddingChoice();
    void addSwitch(const char* name, const QString& label, bool Experiment::*member, const QString& help);
    void showRangeGuess(SettingField& field);

    Session& session_;
    QFormLayout* form_;
};

}  // namespace wgx

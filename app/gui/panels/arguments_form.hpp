#pragma once

#include <QFormLayout>

#include "app/gui/panels/setting_field.hpp"

namespace wgx {

/// A field for each argument of the chosen kernels. Kernels share a field where they share a name.
class ArgumentsForm : public QWidget {
    Q_OBJECT

public:
    explicit ArgumentsForm(Session& session);

private:
    struct Row {
        /// "NAME", or "KERNEL.NAME" for one kernel's own.
        std::string key;
        ArgumentSetup argument;
        /// The kernels that the row is for.
        std::vector<std::string> kernels;
    };

    std::vector<Row> wantedRows() const;
    void refresh();
    void addRow(const Row& row);
    void showMenu(const std::string& key, QLineEdit& editor, QPoint position);

    Session& session_;
    QFormLayout* form_;
    std::vector<std::string> keys_;
    std::map<std::string, SettingField*> fields_;
};

}  // namespace wgx

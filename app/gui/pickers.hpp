#pragma once

#include <QComboBox>
#include <QToolButton>

#include "app/gui/session.hpp"

namespace wgx {

class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(Session& session);
};

/// A menu of the source's kernels, of which any can be ticked.
class KernelPicker : public QToolButton {
    Q_OBJECT

public:
    explicit KernelPicker(Session& session);

private:
    void fillMenu();
    void choose(const std::vector<std::string>& kernels);
    std::vector<std::string> chosen() const;
    void showChoice();

    Session& session_;
};

}  // namespace wgx

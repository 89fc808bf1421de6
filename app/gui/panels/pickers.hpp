#pragma once

#include <QComboBox>
#include <QToolButton>

#include "app/gui/session/session.hpp"

namespace wgx {

class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(Session& session);
};

/// The architecture to model: the device's own, or any other.
class ArchitecturePicker : public QComboBox {
    Q_OBJECT

public:
    /// With `prefersGpu`, a CPU device starts on a GPU's model.
    ArchitecturePicker(Session& session, bool prefersGpu);

    Architecture architecture() const;
    bool isDevicesOwn() const { return currentIndex() == 0; }

private:
    Session& session_;
    std::optional<std::string> followed_;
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

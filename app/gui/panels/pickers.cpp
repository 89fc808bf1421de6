#include "app/gui/panels/pickers.hpp"

#include <QAbstractItemView>
#include <QMenu>

#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {

DevicePicker::DevicePicker(Session& session) {
    setObjectName("device");
    setAccessibleName(tr("Device"));
    setPlaceholderText(tr("Looking…"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(24);
    connect(this, &QComboBox::activated, &session, &Session::chooseDevice);
    connect(&session, &Session::devicesChanged, this, [this, &session] {
        clear();
        setPlaceholderText(tr("No OpenCL device"));
        for (const Device& device : session.devices().value_or(std::vector<Device>{})) {
            addItem(QString("%1 (%2)%3")
                        .arg(qt(device.name), qt(name_of(device.type)).toUpper(),
                             device.launcher.empty() ? "" : tr(" via %1").arg(qt(device.launcher))));
            setItemData(count() - 1, plain_tooltip(device.platform), Qt::ToolTipRole);
        }
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + 30);
        setCurrentIndex(session.deviceIndex());
    });
}

ArchitecturePicker::ArchitecturePicker(Session& session, bool prefersGpu) : session_(session) {
    setAccessibleName(tr("Architecture"));
    setToolTip(tr("The hardware to model. It need not be in this machine."));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(12);
    setMaxVisibleItems(24);
    addItem(tr("This device"));
    for (const Architecture& each : architectures()) addItem(qt(each.name + ": " + each.title), qt(each.name));
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 30);
    const auto followDevice = [=, this] {
        const Device* const device = session_.shownDevice();
        const std::string name = device != nullptr ? device->name : "";
        if (std::exchange(followed_, name) == name) return;
        setCurrentIndex(
            device == nullptr || (prefersGpu && device->type == DeviceType::cpu) ? findData(default_architecture) : 0);
    };
    connect(&session, &Session::devicesChanged, this, followDevice);
    connect(&session, &Session::reportChanged, this, followDevice);
    followDevice();
}

Architecture ArchitecturePicker::architecture() const {
    if (!isDevicesOwn()) return find_architecture(currentData().toString().toStdString());
    return session_.shownDevice() != nullptr ? architecture_of(*session_.shownDevice())
                                             : find_architecture(default_architecture);
}

KernelPicker::KernelPicker(Session& session) : session_(session) {
    setObjectName("kernels");
    setAccessibleName(tr("Kernels"));
    setPopupMode(InstantPopup);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &KernelPicker::fillMenu);
    connect(&session, &Session::inspectionChanged, this, &KernelPicker::showChoice);
    connect(&session, &Session::experimentEdited, this, &KernelPicker::showChoice);
    showChoice();
}

std::vector<std::string> KernelPicker::chosen() const {
    std::vector<std::string> names;
    for (const InspectedKernel& kernel : session_.inspection().kernels)
        if (session_.isChosen(kernel.name)) names.push_back(kernel.name);
    return names;
}

void KernelPicker::choose(const std::vector<std::string>& kernels) {
    session_.edit("kernels", [&](Experiment& experiment) { experiment.kernels = kernels; });
    session_.inspect();
}

void KernelPicker::fillMenu() {
    menu()->clear();
    const auto& kernels = session_.inspection().kernels;
    for (const InspectedKernel& kernel : kernels) {
        QAction* const action = menu()->addAction(qt(kernel.name), this, [this, name = kernel.name] {
            std::vector<std::string> names = chosen();
            if (std::erase(names, name) == 0) names.push_back(name);
            if (!names.empty()) choose(names);
        });
        action->setCheckable(true);
        action->setChecked(session_.isChosen(kernel.name));
    }
    if (kernels.size() < 3) return;
    menu()->addSeparator();
    menu()->addAction(tr("All"), this, [this] { choose({}); });
    auto* const only = menu()->addMenu(tr("Only"));
    for (const InspectedKernel& kernel : kernels)
        only->addAction(qt(kernel.name), this, [this, name = kernel.name] { choose({name}); });
}

void KernelPicker::showChoice() {
    const std::vector<std::string> names = chosen();
    setEnabled(!session_.inspection().kernels.empty());
    setText((names.empty() ? tr("none") : fontMetrics().elidedText(qt(join(names, ", ")), Qt::ElideRight, 170)) + "  ");
}

}  // namespace wgx

#include "app/gui/pages/device_page.hpp"

#include <QHeaderView>
#include <QVBoxLayout>

#include "app/gui/widgets/table_view.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"

namespace wgx {

DevicePage::DevicePage(Session& session) : Page(session), heading_(plain_label()), table_(new TableView) {
    table_->setObjectName("limits");
    table_->setAccessibleName(tr("Device limits"));
    table_->setSortingEnabled(false);
    table_->setWordWrap(true);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(heading_);
    layout->addWidget(table_, 1);
    connect(&session, &Session::devicesChanged, this, &DevicePage::invalidate);
    connect(&session, &Session::reportChanged, this, &DevicePage::invalidate);
}

void DevicePage::refresh() {
    const Device* const device = session().shownDevice();
    const bool saved = device != session().device();
    Table table{{{"", "Limit"}, {"", "Value"}, {"", "What it means"}}, {}};
    if (device == nullptr) {
        heading_->setText(session().devices() ? no_device_advice : tr("Looking for devices…"));
    } else {
        heading_->setText(qt(device->name) + (saved ? tr(", on which this report was measured") : ""));
        for (const DeviceFact& fact : describe(*device))
            table.rows.push_back({text_cell(fact.label), text_cell(fact.value), text_cell(fact.meaning)});
    }
    table_->setTable(std::move(table));
    table_->setColumnWidth(1, std::min(table_->columnWidth(1), 280));
}

}  // namespace wgx

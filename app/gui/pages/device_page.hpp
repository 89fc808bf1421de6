#pragma once

#include "app/gui/pages/page.hpp"

class QLabel;

namespace wgx {

class TableView;

/// The chosen device's limits, or those of a saved report's device.
class DevicePage : public Page {
    Q_OBJECT

public:
    explicit DevicePage(Session& session);

private:
    void refresh() override;

    QLabel* heading_;
    TableView* table_;
};

}  // namespace wgx

#pragma once

#include "app/gui/pages/page.hpp"

class QLabel;

namespace wgx {

class HeatMap;
class TimingChart;

class TimingsPage : public Page {
    Q_OBJECT

public:
    explicit TimingsPage(Session& session);

private:
    void refresh() override;

    TimingChart* chart_;
    HeatMap* map_;
    QLabel* key_;
};

}  // namespace wgx

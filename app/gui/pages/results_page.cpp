#include "app/gui/pages/results_page.hpp"

#include <QVBoxLayout>

#include "app/gui/widgets/table_view.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/report/results_table.hpp"

namespace wgx {

ResultsPage::ResultsPage(Session& session) : Page(session), table_(new TableView), detail_(plain_label()) {
    table_->setObjectName("results");
    table_->setAccessibleName(tr("Results"));
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(table_, 1);
    layout->addWidget(detail_);
    connect(table_, &TableView::rowPicked, this, [this](int row) { this->session().select(rows_.at(row)); });
    connect(&session, &Session::reportChanged, this, &ResultsPage::invalidate);
    connect(&session, &Session::selectionChanged, this, &ResultsPage::showSelection);
}

void ResultsPage::refresh() {
    const SharedReport& report = session().report();
    rows_.clear();
    for (int kernel = 0; report && kernel < std::ssize(report->kernels); ++kernel)
        for (int result = 0; result < std::ssize(report->kernels[kernel].results); ++result)
            rows_.push_back({kernel, result});
    Table table = report ? results_table(*report) : Table{};
    // The rows of further devices are not in the charts, so they select nothing.
    rows_.resize(table.rows.size());
    table_->setTable(std::move(table));
    showSelection();
}

void ResultsPage::showSelection() {
    const SharedReport& report = session().report();
    const Selection selection = session().selection();
    const auto row = std::ranges::find(rows_, selection);
    table_->selectTableRow(row == rows_.end() || selection == Selection{} ? -1 : static_cast<int>(row - rows_.begin()));
    if (const Result* const result = selection.in(report); result != nullptr && !result->reason.empty())
        return show_text(*detail_, tr("%1 is %2: %3.")
                                       .arg(qt(to_string(result->configuration())), qt(name_of(result->status)),
                                            qt(result->reason)));
    if (!report || report->kernels.empty())
        return show_text(*detail_, tr("Sweep a kernel (F5), and every size gets a row here."));
    show_text(*detail_, qt(method_of(report->kernels[std::max(0, selection.kernel)])));
}

}  // namespace wgx

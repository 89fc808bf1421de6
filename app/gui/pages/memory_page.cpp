#include "app/gui/pages/memory_page.hpp"

#include <QSplitter>
#include <QVBoxLayout>

#include "app/gui/pages/memory_controls.hpp"
#include "app/gui/pages/memory_pane.hpp"
#include "app/gui/panels/pickers.hpp"
#include "app/gui/widgets/table_view.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"

namespace wgx {

MemoryPage::MemoryPage(Session& session)
    : Page(session),
      controls_(new MemoryControls),
      architecture_(new ArchitecturePicker(session, true)),
      panes_{new MemoryPane(session, false), new MemoryPane(session, true)},
      key_(note_label()),
      table_(new TableView) {
    architecture_->setObjectName("memory-architecture");
    table_->setObjectName("accesses");
    table_->setAccessibleName(tr("Memory accesses, worst first"));
    table_->setMinimumHeight(70);
    controls_->addChoice(architecture_);

    auto* const pictures = new QWidget;
    auto* const sides = new QHBoxLayout;
    auto* const upper = new QVBoxLayout(pictures);
    upper->setContentsMargins({});
    upper->setSpacing(2);
    upper->addLayout(sides, 1);
    upper->addWidget(key_);
    auto* const splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(pictures);
    splitter->addWidget(table_);
    splitter->setSizes({3000, 1000});
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(3);
    layout->addWidget(controls_);
    layout->addWidget(splitter, 1);

    for (MemoryPane* const pane : panes_) {
        sides->addWidget(pane, 1);
        connect(pane, &MemoryPane::stepPicked, controls_, &MemoryControls::goToStep);
        connect(pane, &MemoryPane::traced, this, [=, this] {
            const bool isEmpty = pane == panes_[1] && pane->kernel().empty();
            sides->setStretchFactor(pane, isEmpty ? 0 : 1);
            sides->setAlignment(pane, isEmpty ? Qt::AlignTop : Qt::Alignment());
            showTraces();
        });
    }
    connect(controls_, &MemoryControls::focusChanged, this, &MemoryPage::showFocus);
    connect(controls_, &MemoryControls::groupChanged, this, &MemoryPage::invalidate);
    connect(architecture_, &QComboBox::activated, this, &MemoryPage::invalidate);
    connect(table_, &TableView::rowPicked, this, &MemoryPage::pickSite);
    connect(&session, &Session::experimentReplaced, controls_, &MemoryControls::reset);
    connect(&session, &Session::inspectionChanged, this, [this] {
        for (MemoryPane* const pane : panes_) pane->refreshKernels();
        invalidate();
    });
    connect(&session, &Session::selectionChanged, this, &MemoryPage::followSelection);
    connect(&session, &Session::linePicked, this, &MemoryPage::pickLine);
}

void MemoryPage::refresh() {
    for (MemoryPane* const pane : panes_)
        pane->retrace(
            {.architecture = architecture_->architecture(), .groups = {controls_->group()}, .clamp_groups = true});
}

void MemoryPage::followSelection() {
    const Result* const result = session().selection().in(session().report());
    if (result == nullptr) return;
    const std::string& kernel = session().report()->kernels[session().selection().kernel].name;
    panes_[panes_[1]->kernel() == kernel && panes_[0]->kernel() != kernel ? 1 : 0]->choose(
        kernel, {result->known_local(), result->parameters});
    invalidate();
}

std::vector<std::shared_ptr<const Trace>> MemoryPage::traces() const {
    std::vector<std::shared_ptr<const Trace>> all;
    for (const MemoryPane* const pane : panes_)
        if (pane->scene().trace) all.push_back(pane->scene().trace);
    return all;
}

void MemoryPage::showTraces() {
    rows_.clear();
    std::vector<const Trace*> shown;
    std::vector<Finding> findings;
    for (MemoryPane* const pane : panes_) {
        const Trace* const trace = pane->scene().trace.get();
        if (trace == nullptr) continue;
        shown.push_back(trace);
        for (int site = 0; site < std::ssize(trace->sites); ++site) rows_.emplace_back(pane, site);
        for (Finding finding : trace->findings) {
            finding.message = title_of(*trace) + ": " + finding.message;
            findings.push_back(std::move(finding));
        }
    }
    table_->setTable(sites_table(shown));
    session().setTraceFindings(std::move(findings));
    showFocus();
    emit exporterChanged();
}

void MemoryPage::showFocus() {
    std::vector<const MemoryScene*> scenes;
    TraceFocus focus = controls_->focus();
    for (MemoryPane* const pane : panes_) {
        pane->setFocusOn(focus);
        if (!pane->scene().trace) continue;
        scenes.push_back(&pane->scene());
        focus = pane->scene().followedBy(focus);
    }
    controls_->fitTo(scenes);
    show_text(*key_, scenes.empty() ? "" : panes_[0]->view().key() + " " + qt(method_of(*scenes[0]->trace)));
}

void MemoryPage::pickSite(int row) {
    const auto [pane, index] = rows_.at(row);
    const Site site = pane->scene().trace->sites.at(index);
    controls_->showBuffer(site.buffer);
    const auto& operations = pane->scene().footprint->operations();
    if (const auto first = std::ranges::find(operations, index, &Footprint::Operation::site); first != operations.end())
        controls_->goToStep(first - operations.begin());
    emit session().lineRequested(qt(site.file), site.line);
}

void MemoryPage::pickLine(const QString& file, int line) {
    for (int row = 0; row < std::ssize(rows_); ++row) {
        const Site& site = rows_[row].first->scene().trace->sites.at(rows_[row].second);
        if (site.line != line || qt(site.file) != file) continue;
        table_->selectTableRow(row);
        return pickSite(row);
    }
}

Page::Exporter MemoryPage::exporter() const {
    const auto shown = traces();
    if (shown.empty()) return {};
    return [shown, focus = controls_->focus()](ExportFormat format) {
        TraceReport report{.focus = focus};
        for (const auto& trace : shown) report.traces.push_back(*trace);
        return export_bytes(report, format);
    };
}

}  // namespace wgx

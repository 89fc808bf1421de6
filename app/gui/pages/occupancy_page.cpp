#include "app/gui/pages/occupancy_page.hpp"

#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

#include "app/gui/panels/pickers.hpp"
#include "app/gui/widgets/table_view.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/occupancy_charts.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/report/occupancy_text.hpp"

namespace wgx {
namespace {

constexpr i64 calculator_size = 256;

std::optional<i64> typed_number(const QLineEdit& editor) {
    const std::string text = trim(editor.text().toStdString());
    if (!text.empty() && !parse_number<i64>(text)) throw InputError("'{}' is not a whole number", text);
    return parse_number<i64>(text);
}

QWidget* stacked(QWidget* upper, QWidget* lower, int upperStretch) {
    auto* const page = new QWidget;
    auto* const layout = new QVBoxLayout(page);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->setSpacing(2);
    layout->addWidget(upper, upperStretch);
    layout->addWidget(lower, 1 - upperStretch);
    return page;
}

}  // namespace

OccupancyPage::OccupancyPage(Session& session)
    : Page(session),
      architecture_(new ArchitecturePicker(session, false)),
      kernels_(new QComboBox),
      local_(new QLineEdit),
      registers_(new QLineEdit),
      localBytes_(new QLineEdit),
      measure_(new QPushButton(tr("Measure"))),
      headline_(heading_label({})),
      details_(plain_label()),
      key_(note_label()),
      advice_(plain_label()),
      chart_(new OccupancyChart),
      whatIfs_{new WhatIfChart(0), new WhatIfChart(1), new WhatIfChart(2)},
      table_(new TableView) {
    headline_->setObjectName("occupancy-headline");
    details_->setObjectName("occupancy-details");
    advice_->setObjectName("local-memory-advice");
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->setSpacing(3);
    layout->addLayout(makeInputs());
    layout->addWidget(headline_);
    layout->addWidget(details_);
    layout->addWidget(makeViews(), 1);

    for (const auto signal : {&Session::reportChanged, &Session::selectionChanged, &Session::devicesChanged,
                              &Session::sweepingChanged, &Session::inspectionChanged})
        connect(&session, signal, this, &OccupancyPage::invalidate);
    connect(&session, &Session::selectionChanged, local_, &QLineEdit::clear);
    connect(&session, &Session::experimentReplaced, this, [this] {
        for (QLineEdit* const editor : {local_, registers_, localBytes_}) editor->clear();
    });
}

QLayout* OccupancyPage::makeInputs() {
    auto* const layout = new QHBoxLayout;
    architecture_->setObjectName("occupancy-architecture");
    kernels_->setAccessibleName(tr("Kernel"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    layout->addWidget(architecture_, 1);
    layout->addWidget(kernels_);
    const auto add = [&](QLineEdit* editor, const char* name, const QString& label, const QString& help) {
        editor->setObjectName(name);
        editor->setAccessibleName(label);
        editor->setToolTip(help);
        editor->setMaximumWidth(fontMetrics().horizontalAdvance(tr("unknown")) + 14);
        layout->addWidget(new QLabel(label));
        layout->addWidget(editor);
        connect(editor, &QLineEdit::textEdited, this, &OccupancyPage::invalidate);
    };
    add(local_, "occupancy-local", tr("Size"), tr("The local size. Leave it blank for the selected one."));
    add(registers_, "registers", tr("Registers"),
        tr("For each work-item. Leave it blank for the build's own, where the driver tells it."));
    add(localBytes_, "local-bytes", tr("Local bytes"),
        tr("Local memory for each group. Leave it blank for the kernel's own."));
    measure_->setObjectName("measure");
    measure_->setToolTip(
        tr("Count the groups really alive at once, at every size that is ok. The times stay as they are."));
    layout->addWidget(measure_);

    connect(architecture_, &QComboBox::currentIndexChanged, this, &OccupancyPage::invalidate);
    connect(measure_, &QPushButton::clicked, &session(), &Session::measureResidency);
    connect(kernels_, &QComboBox::activated, this, [this](int index) {
        const KernelResults& kernel = session().report()->kernels.at(index);
        const auto best =
            std::ranges::max_element(kernel.results, {}, [&](const Result& each) { return kernel.is_best(each); });
        session().select({index, static_cast<int>(best - kernel.results.begin())});
    });
    return layout;
}

QWidget* OccupancyPage::makeViews() {
    auto* const curves = new QWidget;
    auto* const row = new QHBoxLayout(curves);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (WhatIfChart* const chart : whatIfs_) row->addWidget(chart);
    table_->setAccessibleName(tr("Occupancy and local memory by size"));

    auto* const views = new QTabWidget;
    views->setObjectName("occupancy-views");
    views->setTabPosition(QTabWidget::South);
    views->setDocumentMode(true);
    views->addTab(stacked(chart_, key_, 1), tr("By local size"));
    views->addTab(curves, tr("What if"));
    views->addTab(stacked(advice_, table_, 0), tr("Local memory and table"));
    connect(views, &QTabWidget::currentChanged, this, &OccupancyPage::invalidate);
    connect(chart_, &OccupancyChart::picked, this, &OccupancyPage::pickRow);
    connect(table_, &TableView::rowPicked, this, &OccupancyPage::pickRow, Qt::QueuedConnection);
    return views;
}

const KernelResults* OccupancyPage::shownKernel() const {
    const SharedReport& report = session().report();
    if (!report || report->kernels.empty()) return nullptr;
    if (session().selection().in(report) != nullptr) return &report->kernels[session().selection().kernel];
    return fastest_kernel(*report) != nullptr ? fastest_kernel(*report) : report->kernels.data();
}

OccupancyQuestion OccupancyPage::question(const KernelResults* kernel) const {
    OccupancyQuestion asked{.architecture = architecture_->architecture(),
                            .registers = typed_number(*registers_),
                            .local_memory_bytes = typed_number(*localBytes_)};
    if (!local_->text().trimmed().isEmpty()) asked.local = parse_extent(local_->text().toStdString());
    if (kernel != nullptr) return asked;
    // Before any sweep, the source alone still says how much local memory a usual size takes.
    const auto& kernels = session().inspection().kernels;
    const auto chosen = std::ranges::find_if(
        kernels, [&](const InspectedKernel& each) { return session().isChosen(each.name) && each.usual; });
    const Demand usual = chosen != kernels.end() ? chosen->usual.value() : Demand{Extent::of({calculator_size})};
    asked.local = asked.local.value_or(usual.local);
    asked.local_memory_bytes = asked.local_memory_bytes.value_or(usual.local_memory_bytes);
    return asked;
}

void OccupancyPage::refresh() {
    const SharedReport& swept = session().report();
    const KernelResults* const kernel = shownKernel();
    kernels_->clear();
    for (int k = 0; kernel != nullptr && k < std::ssize(swept->kernels); ++k)
        kernels_->addItem(qt(label_of(*swept, swept->kernels[k])));
    kernels_->setCurrentIndex(kernel != nullptr ? static_cast<int>(kernel - swept->kernels.data()) : -1);
    kernels_->setVisible(kernels_->count() > 1);
    measure_->setEnabled(session().canMeasureResidency());
    try {
        report_ = std::make_shared<OccupancyReport>(answer(question(kernel),
                                                           kernel != nullptr ? &swept->device : session().device(),
                                                           kernel, session().selection().in(swept)));
        headline_->setText(qt(headline_of(*report_)));
    } catch (const InputError& error) {
        headline_->setText(session().isSweeping() ? tr("Waiting for the first build…") : as_sentence(error.what()));
        return details_->clear();
    }
    const OccupancyRow& current = report_->current;
    local_->setPlaceholderText(qt(to_string(current.local)));
    registers_->setPlaceholderText(current.registers ? QString::number(*current.registers) : tr("unknown"));
    localBytes_->setPlaceholderText(QString::number(current.local_memory.total()));
    show_text(*details_, qt(join(details_of(*report_), " ")));
    advice_->setText(qt(join(local_memory_advice(*report_), " ")));
    chart_->setReport(*report_);
    show_text(*key_, chart_->key());
    for (WhatIfChart* const chart : whatIfs_) chart->setReport(*report_);
    table_->setTable(table_->isVisibleTo(this) ? occupancy_table(*report_) : Table{});
    const auto row = std::ranges::find_if(report_->sizes, [&](const OccupancyRow& each) {
        return each.local == current.local && each.parameters == current.parameters;
    });
    table_->selectTableRow(static_cast<int>(row - report_->sizes.begin()));
    emit exporterChanged();
}

void OccupancyPage::pickRow(int row) {
    const Configuration picked{report_->sizes.at(row).local, report_->sizes[row].parameters};
    if (const KernelResults* const kernel = shownKernel()) {
        const auto result = std::ranges::find(kernel->results, picked, &Result::configuration);
        local_->clear();
        session().select({static_cast<int>(kernel - session().report()->kernels.data()),
                          static_cast<int>(result - kernel->results.begin())});
    } else {
        local_->setText(qt(to_string(picked)));
    }
    invalidate();
}

Page::Exporter OccupancyPage::exporter() const {
    if (!report_) return {};
    return [report = report_](ExportFormat format) { return export_bytes(*report, format); };
}

}  // namespace wgx

#include "app/gui/pages/memory_pane.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QVBoxLayout>

#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"

namespace wgx {

MemoryPane::MemoryPane(Session& session, bool isSecond)
    : session_(session),
      isSecond_(isSecond),
      kernels_(new QComboBox),
      local_(new QLineEdit),
      caption_(plain_label()),
      layout_(new QVBoxLayout(this)) {
    const QString side = isSecond ? "second" : "first";
    kernels_->setObjectName(side + "-kernel");
    kernels_->setAccessibleName(tr("Kernel to trace"));
    kernels_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    local_->setObjectName(side + "-local");
    local_->setAccessibleName(tr("Local size to trace"));
    local_->setMaximumWidth(fontMetrics().horizontalAdvance("000x000x00"));
    caption_->setObjectName(side + "-caption");
    caption_->setAlignment(Qt::AlignTop);

    auto* const choices = new QHBoxLayout;
    choices->addWidget(kernels_);
    auto* const label = new QLabel(tr("at local size"));
    choices->addWidget(label);
    choices->addWidget(local_);
    choices->addStretch();
    layout_->setContentsMargins({});
    layout_->setSpacing(3);
    layout_->addLayout(choices);
    layout_->addWidget(caption_);
    setFocusOn({});

    // The chosen group is drawn at once. The corners and the middle follow, for their faults and a fairer table.
    sampleSoon_.setSingleShot(true);
    sampleSoon_.setInterval(500);
    connect(&sampleSoon_, &QTimer::timeout, this,
            [this] { session_.isTimingThisMachine() ? sampleSoon_.start() : startTrace(true); });
    connect(&session, &Session::sweepingChanged, this, [this] {
        if (session_.isTimingThisMachine() && std::exchange(isSampling_, false) && sampling_.request_stop())
            sampleSoon_.start();
    });
    connect(kernels_, &QComboBox::activated, this, [this] { startTrace(false); });
    connect(local_, &QLineEdit::textEdited, this, [this] { startTrace(false); });
    connect(this, &MemoryPane::traced, this, [=, this] {
        for (QWidget* const widget : std::initializer_list<QWidget*>{label, local_, caption_, view_})
            widget->setVisible(!isSecond_ || !kernel().empty());
    });
    connect(&session, &Session::experimentReplaced, this, [this] {
        kernels_->clear();
        local_->clear();
        parameters_.clear();
        showTrace(nullptr, {});
    });
}

std::string MemoryPane::kernel() const {
    return kernels_->currentData().toString().toStdString();
}

void MemoryPane::refreshKernels() {
    const bool isFresh = kernels_->count() <= (isSecond_ ? 1 : 0);
    const QVariant before = kernels_->currentData();
    kernels_->clear();
    if (isSecond_) kernels_->addItem(tr("Compare with…"), "");
    std::vector<int> chosen;
    for (const InspectedKernel& each : session_.inspection().kernels) {
        if (session_.isChosen(each.name)) chosen.push_back(kernels_->count());
        kernels_->addItem(qt(each.name), qt(each.name));
    }
    const std::size_t place = isSecond_ ? 1 : 0;
    const int kept = isFresh ? -1 : kernels_->findData(before);
    kernels_->setCurrentIndex(kept < 0 && place < chosen.size() ? chosen[place] : std::max(0, kept));
}

void MemoryPane::choose(const std::string& kernel, const Configuration& configuration) {
    kernels_->setCurrentIndex(kernels_->findData(qt(kernel)));
    local_->setText(configuration.local ? qt(to_string(*configuration.local)) : "");
    parameters_ = configuration.parameters;
}

void MemoryPane::retrace(const TraceOptions& options) {
    options_ = options;
    startTrace(false);
}

void MemoryPane::startTrace(bool withSample) {
    const u64 number = ++traces_;
    sampleSoon_.stop();
    sampling_.request_stop();
    if (kernel().empty())
        return showTrace(
            nullptr,
            isSecond_ ? "" : tr("Open a kernel to see how its work-items reach memory. This needs no device."));
    Experiment experiment = session_.workingExperiment();
    experiment.kernels = {kernel()};
    TraceOptions options = options_;
    options.record = true;
    options.advises = false;
    options.add_sample = options.finds_faults = withSample;
    const auto device = session_.device() != nullptr ? std::optional(*session_.device()) : std::nullopt;
    const std::stop_source stop = session_.run(
        session_.traceJobs(), isSecond_ ? "second" : "first",
        [=, this, local = local_->text().trimmed().toStdString(), parameters = parameters_](
            Engine& engine, const std::stop_token& token) {
            TraceOptions sized = options;
            sized.configuration = {local.empty() ? std::nullopt : std::optional(parse_extent(local)), parameters};
            return [=, this,
                    trace = std::make_shared<Trace>(std::move(engine.trace(experiment, device, sized, token).at(0)))] {
                if (number != traces_) return;
                if (local.empty()) local_->setPlaceholderText(qt(to_string(trace->local)));
                if (!withSample) sampleSoon_.start();
                showTrace(trace, {});
            };
        },
        [=, this](const Problem& problem) {
            if (number == traces_) showTrace(nullptr, as_sentence(problem.message));
        });
    if (withSample) sampling_ = stop;
    isSampling_ = withSample;
}

void MemoryPane::showTrace(std::shared_ptr<const Trace> trace, const QString& problem) {
    isSampling_ = false;
    problem_ = problem;
    scene_ = MemoryScene(std::move(trace), focus_, {});
    setFocusOn(focus_);
    emit traced();
}

void MemoryPane::setFocusOn(const TraceFocus& focus) {
    if (view_ == nullptr || focus.view != focus_.view) {
        delete view_;
        view_ = MemoryView::create(focus.view);
        connect(view_, &MemoryView::stepPicked, this, &MemoryPane::stepPicked);
        layout_->addWidget(view_, 1);
        view_->setVisible(!isSecond_ || !kernel().empty());
    }
    focus_ = focus;
    scene_ = MemoryScene(scene_.trace, focus, scene_);
    view_->setScene(scene_);
    caption_->setText(scene_.trace ? scene_.caption() : problem_);
}

}  // namespace wgx

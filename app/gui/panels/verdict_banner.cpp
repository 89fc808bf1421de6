#include "app/gui/panels/verdict_banner.hpp"

#include <QProgressBar>
#include <QVBoxLayout>

#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/report/contrast.hpp"

namespace wgx {

VerdictBanner::VerdictBanner(Session& session)
    : session_(session),
      verdict_(plain_label()),
      contrasts_(plain_label()),
      problem_(error_label()),
      progress_(new QProgressBar) {
    setFrameShape(StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    QFont font = verdict_->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * 1.1);
    verdict_->setFont(font);
    verdict_->setObjectName("verdict");
    problem_->setObjectName("problem");
    contrasts_->setObjectName("contrasts");
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);
    progress_->setFixedHeight(6);
    progress_->setAccessibleName(tr("Sweep progress"));

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 7, 10, 7);
    layout->addWidget(verdict_);
    layout->addWidget(contrasts_);
    layout->addWidget(problem_);
    layout->addWidget(progress_);

    for (const auto signal : {&Session::devicesChanged, &Session::inspectionChanged, &Session::problemChanged,
                              &Session::sweepingChanged, &Session::reportChanged, &Session::selectionChanged})
        connect(&session, signal, this, &VerdictBanner::refresh);
    connect(&session, &Session::sweepingChanged, progress_, &QProgressBar::reset);
    connect(&session, &Session::progressed, this, [this](const Progress& progress) {
        verdict_->setText(qt(progress.activity) + "…");
        progress_->setValue(qRound(progress.fraction * progress_->maximum()));
    });
    refresh();
}

QString VerdictBanner::headline() const {
    if (session_.isSweeping()) return tr("Sweeping…");
    if (const SharedReport& report = session_.report();
        report && (report->errors.empty() || !report->kernels.empty())) {
        const bool elsewhere = session_.device() == nullptr || session_.device()->name != report->device.name;
        return (session_.isReportStale() ? tr("Before your last edit: ") : "") + qt(verdict_of(*report)) +
               (elsewhere ? tr(" Measured on %1.").arg(qt(report->device.name)) : "");
    }
    if (!session_.hasExperiment())
        return tr("Which work-group size should your kernel use? Open it (Ctrl+O), drop it here, or pick an example.");
    if (!problemText().isEmpty()) return {};
    return session_.inspection().kernels.empty() ? tr("Reading the kernel…")
                                                 : tr("Press Sweep (F5) to find the best local size.");
}

QString VerdictBanner::problemText() const {
    if (const auto& problem = session_.problem()) return as_sentence(problem->message);
    if (const auto& errors = session_.inspection().errors; !errors.empty())
        return tr("The source does not build. %1").arg(qt(to_string(errors[0])));
    for (const Finding& error :
         session_.report() && !session_.isSweeping() ? session_.report()->errors : std::vector<Finding>{})
        if (error.kind == "connection") return as_sentence(error.message) + tr(" Sweep again to carry on from here.");
    const auto& devices = session_.devices();
    return devices && devices->empty() && !session_.report() ? no_device_advice : "";
}

QString VerdictBanner::contrastsText() const {
    const KernelResults* const kernel = session_.kernelInFocus();
    QStringList lines;
    for (const Contrast& contrast : kernel != nullptr ? kernel->contrasts : std::vector<Contrast>{})
        lines << qt(fmt::format("{} is {}.", label_of(*session_.report(), *kernel), to_string(contrast)));
    if (lines.isEmpty() && !session_.baselineTitles().empty())
        return tr("Later runs will be compared with %1.").arg(qt(prose_list(session_.baselineTitles())));
    return lines.join('\n');
}

void VerdictBanner::refresh() {
    show_text(*contrasts_, contrastsText());
    show_text(*verdict_, headline());
    show_text(*problem_, problemText());
    progress_->setVisible(session_.isSweeping());
}

}  // namespace wgx

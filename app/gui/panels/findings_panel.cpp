#include "app/gui/panels/findings_panel.hpp"

#include <QFontDatabase>
#include <QPlainTextEdit>

#include "app/gui/widgets/headed_list.hpp"
#include "app/plots/style.hpp"

namespace wgx {
namespace {

QString heading_of(Finding finding) {
    // The note above it names the model.
    finding.modelled_for.clear();
    QString heading = qt(finding.kind).replace('-', ' ');
    heading = heading.left(1).toUpper() + heading.mid(1);
    if (finding.line) heading += FindingsPanel::tr(", line %1").arg(*finding.line);
    return finding.gain ? heading + ": " + qt(gain_text(finding)) : heading;
}

}  // namespace

FindingsPanel::FindingsPanel(Session& session)
    : session_(session), list_(new HeadedList), printed_(new QPlainTextEdit) {
    list_->setObjectName("findings");
    list_->setAccessibleName(tr("Findings"));
    printed_->setReadOnly(true);
    printed_->setAccessibleName(tr("What the kernel printed"));
    printed_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabBarAutoHide(true);
    setDocumentMode(true);
    setFocusProxy(list_);
    addTab(list_, tr("Findings"));
    printed_->setParent(this);
    printed_->hide();

    connect(list_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item == nullptr) return;
        const Finding& finding = findings_.at(item->data(Qt::UserRole).toUInt());
        emit session_.lineRequested(qt(finding.file), finding.line.value_or(0));
    });
    connect(&session, &Session::findingsChanged, this, &FindingsPanel::refresh);
    refresh();
}

void FindingsPanel::refresh() {
    if (const auto findings = session_.findings(); findings != findings_ || findings.empty()) {
        const QSignalBlocker quiet(list_);
        findings_ = findings;
        list_->clear();
        for (uint i = 0; i < findings_.size(); ++i) {
            const Finding& finding = findings_[i];
            if (!finding.modelled_for.empty() && (i == 0 || findings_[i - 1].modelled_for.empty()))
                list_->addNote(qt(model_heading(finding)));
            list_->addEntry(heading_of(finding), qt(finding.message + " " + finding.remedy).trimmed(), i);
        }
        if (findings_.empty())
            list_->addNote(session_.report() ? tr("Nothing to mend was found.")
                                             : tr("Build errors and advice appear here. A sweep (F5) adds more."));
    }

    std::string printed;
    if (const SharedReport& report = session_.report())
        for (const KernelResults& kernel : report->kernels) printed += kernel.printed;
    if (printed_->toPlainText() != qt(printed)) printed_->setPlainText(qt(printed));
    if (printed.empty()) removeTab(1);
    if (!printed.empty() && count() == 1) addTab(printed_, tr("Printed by one launch"));
}

}  // namespace wgx

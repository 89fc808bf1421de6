#include "app/gui/findings_panel.hpp"

#include <QFontDatabase>
#include <QListWidget>
#include <QPlainTextEdit>

#include "app/plots/style.hpp"

namespace wgx {

FindingsPanel::FindingsPanel(Session& session)
    : session_(session), list_(new QListWidget), printed_(new QPlainTextEdit) {
    list_->setObjectName("findings");
    list_->setAccessibleName(tr("Findings"));
    list_->setWordWrap(true);
    list_->setSpacing(2);
    list_->setResizeMode(QListView::Adjust);
    list_->setVerticalScrollMode(QListView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    printed_->setReadOnly(true);
    printed_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabBarAutoHide(true);
    setDocumentMode(true);
    addTab(list_, tr("Findings"));
    printed_->setParent(this);
    printed_->hide();

    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0 && row < std::ssize(findings_))
            emit session_.lineRequested(qt(findings_[row].file), findings_[row].line.value_or(0));
    });
    connect(&session, &Session::inspectionChanged, this, &FindingsPanel::refresh);
    connect(&session, &Session::findingsChanged, this, &FindingsPanel::refresh);
    refresh();
}

void FindingsPanel::refresh() {
    if (const auto findings = session_.findings(); findings != findings_ || findings.empty()) {
        findings_ = findings;
        list_->clear();
        for (const Finding& finding : findings_)
            list_->addItem((finding.line ? tr("Line %1: ").arg(*finding.line) : "") + qt(finding.message));
        if (findings_.empty()) {
            list_->addItem(session_.report() ? tr("Nothing to report.") : tr("Build errors and findings appear here."));
            list_->item(0)->setFlags(Qt::NoItemFlags);
        }
    }

    std::string printed;
    if (const SharedReport& report = session_.report())
        for (const KernelResults& kernel : report->kernels) printed += kernel.printed;
    if (printed_->toPlainText() != qt(printed)) printed_->setPlainText(qt(printed));
    if (printed.empty()) removeTab(1);
    if (!printed.empty() && count() == 1) addTab(printed_, tr("Printed by one launch"));
}

}  // namespace wgx

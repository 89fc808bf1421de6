#include "app/gui/panels/source_panel.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QScopedValueRollback>

#include "app/gui/panels/find_bar.hpp"
#include "app/gui/panels/source_editor.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/report/trace_report.hpp"

namespace wgx {

SourcePanel::SourcePanel(Session& session)
    : session_(session), files_(new QComboBox), editor_(new SourceEditor), findBar_(new FindBar(*editor_)) {
    files_->setAccessibleName(tr("Source file"));
    files_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    editor_->setObjectName("source");
    editor_->setAccessibleName(tr("Kernel source"));
    setFocusProxy(editor_);

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(makeNotice());
    layout->addWidget(files_);
    layout->addWidget(editor_, 1);
    layout->addWidget(findBar_);

    connect(files_, &QComboBox::activated, this, &SourcePanel::showFile);
    connect(&session, &Session::experimentReplaced, this, [this] {
        files_->clear();
        showFile();
        histories_.clear();
    });
    connect(&session, &Session::inspectionChanged, this, &SourcePanel::refreshFiles);
    connect(&session, &Session::findingsChanged, this, &SourcePanel::showFindings);
    connect(&session, &Session::glancesChanged, this, &SourcePanel::showEfficiencies);
    connect(&session, &Session::lineRequested, this, &SourcePanel::goTo);
    // Scintilla does not let its text be touched while it is telling of a change.
    connect(&session.documents(), &Documents::stateChanged, this, &SourcePanel::showFile, Qt::QueuedConnection);
    connect(editor_, &QsciScintilla::textChanged, this, [this] {
        if (!isLoading_) session_.documents().edit(pathInEditor_, editor_->bytes());
    });
    connect(editor_, &QsciScintilla::cursorPositionChanged, this, [this](int line) {
        if (editor_->hasFocus() && std::exchange(cursorLine_, line) != line)
            emit session_.linePicked(qt(shownPath()), line + 1);
    });
    refreshFiles();
}

QWidget* SourcePanel::makeNotice() {
    notice_ = new QWidget;
    noticeText_ = error_label();
    noticeText_->setObjectName("source-notice");
    auto* const layout = new QHBoxLayout(notice_);
    layout->setContentsMargins(4, 2, 2, 0);
    layout->addWidget(noticeText_, 1);
    const auto addButton = [&](const char* name, const QString& text, void (Documents::*settle)(const std::string&)) {
        auto* const button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, [=, this] { (session_.documents().*settle)(shownPath()); });
        layout->addWidget(button);
    };
    addButton("keep-edits", tr("Keep my edits"), &Documents::keepEdits);
    addButton("drop-edits", tr("Use the file"), &Documents::dropEdits);
    return notice_;
}

std::string SourcePanel::shownPath() const {
    return files_->currentData().toString().toStdString();
}

void SourcePanel::refreshFiles() {
    const QVariant shown = files_->currentData();
    std::map<std::string, std::string> sources = session_.inspection().sources;
    sources.merge(session_.documents().edits());
    files_->clear();
    for (const auto& entry : sources) {
        files_->addItem(qt(std::filesystem::path(entry.first).filename().string()), qt(entry.first));
        files_->setItemData(files_->count() - 1, plain_tooltip(entry.first), Qt::ToolTipRole);
    }
    const int main = files_->findData(qt(session_.experiment().locate(session_.experiment().source)));
    files_->setCurrentIndex(files_->findData(shown) >= 0 ? files_->findData(shown) : std::max(0, main));
    files_->setVisible(files_->count() > 1);
    showFile();

    const Inspection& inspection = session_.inspection();
    if (!inspection.errors.empty() && !editor_->hasFocus()) {
        goTo(qt(inspection.errors[0].file), inspection.errors[0].line.value_or(0));
    } else if (!shown.isValid() && !inspection.kernels.empty() && files_->count() == 1) {
        editor_->setFirstVisibleLine(inspection.kernels[0].line - 2);
    }
}

void SourcePanel::showFile() {
    // A conflict in any file comes to the front, as it holds up saving; and so, once, do recovered edits.
    for (int i = 0; i < files_->count(); ++i)
        if (const Document* const each = session_.documents().find(files_->itemData(i).toString().toStdString());
            each && (each->is_in_conflict ||
                     (each->is_recovered && !histories_.contains(files_->itemData(i).toString().toStdString()))))
            files_->setCurrentIndex(i);

    const QScopedValueRollback loading(isLoading_, true);
    const std::string path = shownPath();
    const Document* const document = session_.documents().find(path);
    const auto& sources = session_.inspection().sources;
    const bool isNew = !histories_.contains(path);
    const bool isOther = std::exchange(pathInEditor_, path) != path || isNew;
    if (isOther) editor_->showDocument(histories_[path]);
    editor_->replaceBytes(document != nullptr ? document->text : sources.contains(path) ? sources.at(path) : "");
    editor_->setReadOnly(document == nullptr);
    if (isNew) editor_->SendScintilla(QsciScintilla::SCI_EMPTYUNDOBUFFER);
    if (isOther) {
        showFindings();
        showEfficiencies();
    }
    showNotice();
}

void SourcePanel::showNotice() {
    const Document* const document = session_.documents().find(shownPath());
    notice_->setVisible(document != nullptr && (document->is_in_conflict || document->is_recovered));
    if (document == nullptr) return;
    noticeText_->setText(document->is_in_conflict
                             ? tr("Another program has changed this file, and your edits are not saved.")
                             : tr("These edits were not saved last time, and have been recovered."));
}

void SourcePanel::showFindings() {
    std::vector<Finding> findings = session_.findings();
    std::erase_if(findings, [&](const Finding& finding) { return !finding.line || finding.file != shownPath(); });
    editor_->showFindings(findings);
}

void SourcePanel::showEfficiencies() {
    std::map<int, LineEfficiency> lines;
    for (const Trace& trace : session_.glances())
        for (const Site& site : trace.sites) {
            const double fraction = ratio(site.ideal_transfers, site.transfers);
            if (site.file == shownPath() && (!lines.contains(site.line) || fraction < lines[site.line].fraction))
                lines[site.line] = {fraction, fmt::format("{}\nModelled for {}: {}.", explain(trace, site),
                                                          trace.architecture.name, title_of(trace))};
        }
    editor_->showEfficiencies(std::move(lines));
}

void SourcePanel::goTo(const QString& file, int line) {
    if (line < 1 || files_->findData(file) < 0) return;
    files_->setCurrentIndex(files_->findData(file));
    showFile();
    editor_->highlightLine(line);
    if (editor_->hasFocus() && cursorLine_ == line - 1) return;
    cursorLine_ = line - 1;
    // The next line too, so that an annotation between them can be seen.
    editor_->ensureLineVisible(line);
    editor_->SendScintilla(QsciScintilla::SCI_GOTOLINE, line);
    editor_->setCursorPosition(line - 1, 0);
}

}  // namespace wgx

#include "app/gui/source_panel.hpp"

#include <QComboBox>
#include <QFontDatabase>
#include <QVBoxLayout>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qsciscintilla.h>
#include <Qsci/qscistyle.h>

#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr int line_marker = 1;
constexpr int finding_style = 200;
constexpr int annotation_columns = 60;

class OpenClLexer : public QsciLexerCPP {
public:
    OpenClLexer(const QPalette& palette, QObject* parent) : QsciLexerCPP(parent) {
        const bool dark = palette.color(QPalette::Base).lightness() < 128;
        setDefaultPaper(palette.color(QPalette::Base));
        setPaper(palette.color(QPalette::Base));
        setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        setColor(palette.color(QPalette::Text));
        for (const int style : {Comment, CommentLine, CommentDoc, CommentLineDoc})
            setColor(shade(palette, 0.58), style);
        setColor(dark ? 0x56B4E9 : 0x005A8E, Keyword);
        setColor(dark ? 0x3CCBA0 : 0x00704F, KeywordSet2);
        setColor(dark ? 0xE69F00 : 0xA04600, Number);
        setColor(dark ? 0xE0A0C4 : 0x8E3A6B, PreProcessor);
    }

    const char* keywords(int set) const override {
        static const std::string language = [] {
            std::string words =
                "__kernel kernel __global global __local local __constant constant __private private __read_only "
                "read_only __write_only write_only __attribute__ bool break case const continue default do else enum "
                "for goto if image2d_t image3d_t inline restrict return sampler_t size_t sizeof static struct switch "
                "typedef union unsigned void volatile while";
            for (const char* const scalar : enum_names(Scalar{}))
                for (const char* const width : {"", "2", "3", "4", "8", "16"})
                    words += fmt::format(" {}{}", scalar, width);
            return words;
        }();
        if (set == 1) return language.c_str();
        return set != 2
                   ? nullptr
                   : "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups barrier "
                     "async_work_group_copy wait_group_events CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE";
    }
};

QString wrapped(const std::string& message) {
    std::string text;
    std::size_t line_start = 0;
    for (const std::string& word : split_words(message)) {
        const bool full = text.size() - line_start + word.size() > annotation_columns;
        if (!text.empty()) text += full ? '\n' : ' ';
        if (full) line_start = text.size();
        text += word;
    }
    return qt(text);
}

}  // namespace

SourcePanel::SourcePanel(Session& session) : session_(session), files_(new QComboBox), text_(new QsciScintilla) {
    files_->setAccessibleName(tr("Source file"));
    files_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    text_->setObjectName("source");
    text_->setAccessibleName(tr("Kernel source"));
    text_->setUtf8(true);
    text_->setLexer(new OpenClLexer(palette(), text_));
    text_->setReadOnly(true);
    text_->setTabWidth(4);
    text_->setScrollWidth(1);
    text_->setScrollWidthTracking(true);
    text_->setMarginsFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text_->setMarginLineNumbers(0, true);
    text_->setMarginWidth(1, 4);
    text_->setMarginsBackgroundColor(shade(palette(), 0.05));
    text_->setMarginsForegroundColor(shade(palette(), 0.55));
    text_->setCaretForegroundColor(shade(palette(), 1));
    text_->setAnnotationDisplay(QsciScintilla::AnnotationBoxed);
    text_->markerDefine(QsciScintilla::Background, line_marker);
    QColor highlight = palette().color(QPalette::Highlight);
    highlight.setAlpha(50);
    text_->setMarkerBackgroundColor(highlight, line_marker);

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(files_);
    layout->addWidget(text_);

    connect(files_, &QComboBox::activated, this, &SourcePanel::showFile);
    connect(&session, &Session::inspectionChanged, this, &SourcePanel::refreshFiles);
    connect(&session, &Session::findingsChanged, this, &SourcePanel::annotate);
    connect(text_, &QsciScintilla::cursorPositionChanged, this, [this](int line) {
        if (text_->hasFocus() && std::exchange(cursorLine_, line) != line)
            emit session_.linePicked(files_->currentText(), line + 1);
    });
    connect(&session, &Session::lineRequested, this, &SourcePanel::goTo);
    refreshFiles();
}

void SourcePanel::refreshFiles() {
    const QString shown = files_->currentText();
    files_->clear();
    for (const auto& entry : session_.inspection().sources) files_->addItem(qt(entry.first));
    files_->setCurrentText(qt(session_.experiment().locate(session_.experiment().source)));
    files_->setCurrentText(shown);
    files_->setVisible(files_->count() > 1);
    showFile();

    const Inspection& inspection = session_.inspection();
    if (!inspection.errors.empty()) {
        goTo(qt(inspection.errors[0].file), inspection.errors[0].line.value_or(0));
    } else if (shown.isEmpty() && !inspection.kernels.empty()) {
        text_->setFirstVisibleLine(inspection.kernels[0].line - 2);
    }
}

void SourcePanel::showFile() {
    const auto& sources = session_.inspection().sources;
    const auto file = sources.find(files_->currentText().toStdString());
    if (const QString contents = file == sources.end() ? "" : qt(file->second); contents != text_->text()) {
        const int top = text_->firstVisibleLine();
        text_->setText(contents);
        text_->setFirstVisibleLine(top);
        text_->clearAnnotations();
        annotated_.clear();
    }
    text_->setMarginWidth(0, QString::number(text_->lines() * 100));
    text_->markerDeleteAll();
    annotate();
}

void SourcePanel::annotate() {
    std::vector<Finding> findings = session_.findings();
    std::erase_if(findings,
                  [&](const Finding& finding) { return !finding.line || qt(finding.file) != files_->currentText(); });
    if (std::exchange(annotated_, findings) == findings) return;
    text_->clearAnnotations();
    const QsciStyle style(finding_style, "finding", error_colour(palette()), shade(palette(), 0.04), font());
    std::map<int, QStringList> messages;
    for (const Finding& finding : findings) messages[finding.line.value_or(1)] << wrapped(finding.message);
    for (const auto& [line, texts] : messages) text_->annotate(line - 1, texts.join('\n'), style);
}

void SourcePanel::goTo(const QString& file, int line) {
    if (line < 1 || files_->findText(file) < 0) return;
    files_->setCurrentText(file);
    showFile();
    text_->markerAdd(line - 1, line_marker);
    if (text_->hasFocus() && cursorLine_ == line - 1) return;
    cursorLine_ = line - 1;
    // The next line too, so that an annotation between them can be seen.
    text_->ensureLineVisible(line);
    text_->SendScintilla(QsciScintilla::SCI_GOTOLINE, line);
    text_->setCursorPosition(line - 1, 0);
}

}  // namespace wgx

#include "app/gui/panels/source_editor.hpp"

#include <QApplication>
#include <QFontDatabase>
#include <QHelpEvent>
#include <QToolTip>
#include <Qsci/qscicommand.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscistyle.h>

#include "app/gui/widgets/theme.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/scalar.hpp"

namespace wgx {
namespace {

enum Margin : std::uint8_t { number_margin, advice_margin, efficiency_margin };
enum Marker : std::uint8_t { line_marker = 1, advice_marker };
enum NoteStyle : std::uint8_t { finding_style = 200, good_style, poor_style };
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
                     "async_work_group_copy wait_group_events CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE atomic_add "
                     "atomic_inc "
                     "atomic_cmpxchg vload4 vstore4 read_imagef write_imagef";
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

SourceEditor::SourceEditor() {
    setAutoIndent(true);
    // A dropped file is for the window to open.
    setAcceptDrops(false);
    viewport()->setAcceptDrops(false);
    setBraceMatching(StrictBraceMatch);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setMarginLineNumbers(number_margin, true);
    setMarginWidth(advice_margin, 12);
    setMarginType(efficiency_margin, TextMarginRightJustified);
    setAnnotationDisplay(AnnotationBoxed);
    markerDefine(Background, line_marker);
    markerDefine(Circle, advice_marker);
    // These keys are the window's.
    for (const auto keys : {Qt::CTRL | Qt::Key_L, Qt::CTRL | Qt::Key_T})
        standardCommands()->boundTo(keys.toCombined())->setKey(0);
    standardCommands()->find(QsciCommand::Cancel)->setKey(0);
    standardCommands()->find(QsciCommand::Redo)->setAlternateKey((Qt::CTRL | Qt::SHIFT | Qt::Key_Z).toCombined());
    follow_theme(*this, [this] { restyle(); });
    connect(this, &QsciScintilla::linesChanged, this,
            [this] { setMarginWidth(number_margin, QString::number(lines() * 10)); });
}

void SourceEditor::restyle() {
    const QPalette colours = QApplication::palette();
    const std::unique_ptr<QsciLexer> old(lexer());
    setLexer(new OpenClLexer(colours, this));
    setMarginsFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setMarginWidth(number_margin, QString::number(lines() * 10));
    setMarginWidth(efficiency_margin, "100% ");
    setMarginsBackgroundColor(shade(colours, 0.05));
    setMarginsForegroundColor(shade(colours, 0.6));
    setCaretForegroundColor(shade(colours, 1));
    setMatchedBraceBackgroundColor(shade(colours, 0.2));
    setMatchedBraceForegroundColor(shade(colours, 1));
    setUnmatchedBraceBackgroundColor(shade(colours, 0));
    setUnmatchedBraceForegroundColor(error_colour(colours));
    setSelectionBackgroundColor(colours.color(QPalette::Highlight));
    setSelectionForegroundColor(colours.color(QPalette::HighlightedText));
    QColor highlight = colours.color(QPalette::Highlight);
    highlight.setAlpha(50);
    setMarkerBackgroundColor(highlight, line_marker);
    setMarkerBackgroundColor(category_colour(1), advice_marker);
    setMarkerForegroundColor(category_colour(1), advice_marker);
    paintNotes();
}

/// The encoding and the lexer belong to the document.
void SourceEditor::showDocument(const QsciDocument& document) {
    setDocument(document);
    setUtf8(true);
    setTabWidth(4);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    restyle();
}

std::string SourceEditor::bytes() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void SourceEditor::replaceBytes(const std::string& bytes) {
    if (bytes == this->bytes()) return;
    const long top = firstVisibleLine();
    const long caret = SendScintilla(SCI_GETCURRENTPOS);
    const bool locked = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_SETTEXT, bytes.c_str());
    setReadOnly(locked);
    setEolMode(bytes.find("\r\n") != std::string::npos ? EolWindows : EolUnix);
    SendScintilla(SCI_SETEMPTYSELECTION, std::min<long>(caret, length()));
    setFirstVisibleLine(static_cast<int>(top));
    paintNotes();
}

void SourceEditor::showFindings(const std::vector<Finding>& findings) {
    if (std::exchange(findings_, findings) != findings) paintNotes();
}

void SourceEditor::showEfficiencies(std::map<int, LineEfficiency> efficiencies) {
    efficiencies_ = std::move(efficiencies);
    paintNotes();
}

void SourceEditor::paintNotes() {
    const QPalette colours = QApplication::palette();
    clearAnnotations();
    clearMarginText();
    markerDeleteAll(advice_marker);
    std::map<int, QStringList> messages;
    for (const Finding& finding : findings_) {
        if (finding.remedy.empty()) messages[finding.line.value_or(1)] << wrapped(finding.message);
        if (!finding.remedy.empty()) markerAdd(finding.line.value_or(1) - 1, advice_marker);
    }
    const QsciStyle fault(finding_style, "finding", error_colour(colours), shade(colours, 0.04), font());
    for (const auto& [line, texts] : messages) annotate(line - 1, texts.join('\n'), fault);

    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    const QsciStyle good(good_style, "good", shade(colours, 0.6), shade(colours, 0.05), fixed);
    fixed.setBold(true);
    const QsciStyle poor(poor_style, "poor", error_colour(colours), shade(colours, 0.05), fixed);
    for (const auto& [line, efficiency] : efficiencies_)
        setMarginText(line - 1, qt(fmt::format("{:.0f}%", 100 * efficiency.fraction)),
                      efficiency.fraction < 0.6 ? poor : good);
}

void SourceEditor::highlightLine(int line) {
    markerDeleteAll(line_marker);
    markerAdd(line - 1, line_marker);
}

bool SourceEditor::viewportEvent(QEvent* event) {
    const auto* const help = dynamic_cast<QHelpEvent*>(event);
    if (help == nullptr ||
        help->x() > marginWidth(number_margin) + marginWidth(advice_margin) + marginWidth(efficiency_margin))
        return QsciScintilla::viewportEvent(event);
    const int line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION,
                                                    SendScintilla(SCI_POSITIONFROMPOINT, 0UL, long{help->y()}))) +
                     1;
    std::vector<std::string> notes;
    if (efficiencies_.contains(line)) notes.push_back(efficiencies_.at(line).explanation);
    for (const Finding& finding : findings_)
        if (finding.line == line) notes.push_back(finding.message + " " + finding.remedy);
    QToolTip::showText(help->globalPos(), plain_tooltip(join(notes, "\n\n")), this);
    return true;
}

/// Scintilla claims every key with no modifier, which would keep Esc and the function keys from the window.
bool SourceEditor::event(QEvent* event) {
    const auto* const key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    const bool is_windows =
        key != nullptr && (key->key() == Qt::Key_Escape || (key->key() >= Qt::Key_F1 && key->key() <= Qt::Key_F12));
    return !is_windows && QsciScintilla::event(event);
}

}  // namespace wgx

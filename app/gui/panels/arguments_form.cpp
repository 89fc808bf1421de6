#include "app/gui/panels/arguments_form.hpp"

#include <QMenu>

#include "app/gui/widgets/theme.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr const char* spec_help =
    "A scalar: 4096, rows*columns, 0.5\nA vector or struct: {2.0, 100} or {scale=2.0, count=100}\n"
    "A buffer: zeros(N), fill(N, V), ramp(N, STEP), random(N), random(N, LOW, HIGH), file(PATH)\n"
    "A __local argument: local(N)\nExpressions may use scalars, parameters, global.x, local.x and groups.x (also .y, "
    ".z, .size).";

}  // namespace

ArgumentsForm::ArgumentsForm(Session& session) : session_(session), form_(new QFormLayout(this)) {
    form_->setContentsMargins({});
    form_->setRowWrapPolicy(QFormLayout::WrapLongRows);
    form_->setVerticalSpacing(3);
    connect(&session, &Session::inspectionChanged, this, &ArgumentsForm::refresh);
    connect(&session, &Session::setupReplaced, this, [this] { keys_ = {""}; });
}

std::vector<ArgumentsForm::Row> ArgumentsForm::wantedRows() const {
    std::vector<Row> rows;
    for (const InspectedKernel& kernel : session_.inspection().kernels) {
        if (!session_.isChosen(kernel.name)) continue;
        // A struct that is being guessed has a row for each member, so that one can be set alone.
        std::vector<ArgumentSetup> arguments;
        for (const ArgumentSetup& each : kernel.arguments)
            std::ranges::copy(each.members.empty() ? std::vector{each} : each.members, std::back_inserter(arguments));
        for (const ArgumentSetup& argument : arguments) {
            const std::string own = kernel.name + "." + argument.name;
            const std::string key = session_.experiment().arguments.contains(own) ? own : argument.name;
            auto row = std::ranges::find(rows, key, &Row::key);
            if (row == rows.end()) {
                const auto sibling = std::find_if(rows.rbegin(), rows.rend(),
                                                  [&](const Row& each) { return each.argument.name == argument.name; });
                row = rows.insert(sibling == rows.rend() ? rows.end() : sibling.base(), {key, argument});
            }
            if (row->argument.spec != argument.spec && !argument.guess.empty())
                row->argument.guess += fmt::format("; for {} it is {}", kernel.name, argument.spec);
            row->kernels.push_back(kernel.name);
        }
    }
    return rows;
}

void ArgumentsForm::addRow(const Row& row) {
    auto* const field = new SettingField(session_, "arg:" + split(row.argument.name, '.')[0],
                                         [key = row.key](Experiment& experiment, const std::string& text) {
                                             experiment.arguments[key] = text;
                                             if (text.empty()) experiment.arguments.erase(key);
                                         });
    const ArgumentTexts& given = session_.experiment().arguments;
    field->setText(given.contains(row.key) ? given.at(row.key) : "");
    QLineEdit& editor = field->editor();
    editor.setObjectName(qt("arg:" + row.key));
    editor.setAccessibleName(tr("Argument %1").arg(qt(row.key)));
    editor.setToolTip(plain_tooltip(spec_help));
    editor.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&editor, &QWidget::customContextMenuRequested, this,
            [this, key = row.key, &editor](QPoint at) { showMenu(key, editor, at); });

    auto* const label = new QLabel;
    follow_theme(*label, [label, name = qt(row.key).toHtmlEscaped(), type = qt(row.argument.type).toHtmlEscaped()] {
        label->setText(QString("%1 <span style='color:%2'>%3</span>").arg(name, shade(QPalette(), 0.6).name(), type));
    });
    label->setTextFormat(Qt::RichText);
    // The type of a long name goes below it, as the form is narrow.
    label->setWordWrap(row.key.find('.') != std::string::npos);
    label->setBuddy(field);
    form_->addRow(label, field);
    fields_[row.key] = field;
}

void ArgumentsForm::refresh() {
    // While the source does not build, the last rows stay, with all that was typed in them.
    if (!session_.inspection().errors.empty() && keys_ != std::vector<std::string>{""}) return;
    const std::vector<Row> rows = wantedRows();
    std::vector<std::string> keys;
    keys.reserve(rows.size());
    for (const Row& row : rows) keys.push_back(row.key + " " + row.argument.type);
    if (std::exchange(keys_, keys) != keys) {
        while (form_->rowCount() > 0) form_->removeRow(0);
        fields_.clear();
        for (const Row& row : rows) addRow(row);
    }
    for (const Row& row : rows) fields_.at(row.key)->setGuess(row.argument.spec, row.argument.guess);
}

void ArgumentsForm::showMenu(const std::string& key, QLineEdit& editor, QPoint position) {
    QMenu* const menu = editor.createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addSeparator();
    for (const Row& row : wantedRows()) {
        if (row.key != key || row.kernels.size() < 2) continue;
        for (const std::string& kernel : row.kernels)
            menu->addAction(tr("Set apart for %1").arg(qt(kernel)), this, [this, kernel, argument = row.argument] {
                session_.edit("", [&](Experiment& experiment) {
                    experiment.arguments[kernel + "." + argument.name] = argument.spec;
                });
            });
    }
    menu->popup(editor.mapToGlobal(position));
}

}  // namespace wgx

#include "app/gui/panels/setup_panel.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <fmt/format.h>

#include "app/gui/panels/arguments_form.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {

/// Shows a member of the experiment as a line of text, and reads it back.
struct SettingText {
    std::function<std::string(const Experiment&)> read;
    SettingField::Writer write;
};

struct SetupPanel::Setting {
    const char* name;
    const char* label;
    const char* placeholder;
    const char* help;
    SettingText text;
};

namespace {

using Settings = std::vector<SetupPanel::Setting>;

std::vector<std::string> items_of(const std::string& text, char separator) {
    std::vector<std::string> items = split(text, separator);
    std::erase(items, "");
    return items;
}

SettingText as_text(std::string Experiment::*member) {
    return {[=](const Experiment& experiment) { return experiment.*member; },
            [=](Experiment& experiment, const std::string& text) { experiment.*member = text; }};
}

SettingText as_list(std::vector<std::string> Experiment::*member, char separator = ';') {
    return {[=](const Experiment& experiment) {
                return join(experiment.*member, std::string{separator, ' '});
            },
            [=](Experiment& experiment, const std::string& text) { experiment.*member = items_of(text, separator); }};
}

SettingText as_assignments(ArgumentTexts Experiment::*member, const char* shape) {
    return {[=](const Experiment& experiment) {
                std::vector<std::string> items;
                for (const auto& [name, text] : experiment.*member) items.push_back(fmt::format("{}={}", name, text));
                return join(items, "; ");
            },
            [=](Experiment& experiment, const std::string& text) {
                (experiment.*member).clear();
                for (const std::string& item : items_of(text, ';'))
                    (experiment.*member).insert(split_assignment(item, shape));
            }};
}

template <class Parsed, class T>
SettingText as_number(T Experiment::*member) {
    return {[=](const Experiment& experiment) {
                return experiment.*member == Experiment{}.*member
                           ? ""
                           : fmt::to_string(std::optional<Parsed>(experiment.*member).value_or(0));
            },
            [=](Experiment& experiment, const std::string& text) {
                const auto number = parse_number<Parsed>(text);
                if (!number && !text.empty())
                    throw InputError("'{}' is not a {}number", text, std::is_integral_v<Parsed> ? "whole " : "");
                experiment.*member = number ? *number : Experiment{}.*member;
            }};
}

SettingText as_parameters() {
    return {[](const Experiment& experiment) {
                std::vector<std::string> items;
                items.reserve(experiment.parameters.size());
                for (const auto& [name, values] : experiment.parameters)
                    items.push_back(fmt::format("{}={}", name, fmt::join(values, ",")));
                return join(items, "; ");
            },
            [](Experiment& experiment, const std::string& text) {
                experiment.parameters.clear();
                for (const std::string& item : items_of(text, ';')) add_parameter(experiment, item);
            }};
}

/// The form shows the one problem size that applies, and typing another replaces both.
SettingText as_problem_size() {
    return {[](const Experiment& experiment) { return experiment.global; },
            [](Experiment& experiment, const std::string& text) {
                experiment.global = text;
                experiment.gpu_global.clear();
            }};
}

Settings size_settings() {
    return {
        {"global", "Problem size", "e.g. 4096 or 318x319", "The global size: work-items in one to three dimensions.",
         as_problem_size()},
        {"other_globals", "Other sizes", "e.g. /4; *4; 1000000",
         "Further problem sizes, to see whether the winner holds. Semicolons separate them; *4 and /4 scale each axis.",
         as_list(&Experiment::other_globals)},
        {"local", "Local sizes", "a well-chosen set", "The sizes to try, such as 32x8, 16x16, driver.",
         as_list(&Experiment::local, ',')}};
}

Settings build_settings() {
    return {{"defines", "Macros", "e.g. TILE={local.x}; FAST", "Semicolons separate macros. Braces hold an expression.",
             as_list(&Experiment::defines)},
            {"parameters", "Parameters", "e.g. UNROLL=1,2,4",
             "Further tunables, for macros and expressions. Semicolons separate them.", as_parameters()},
            {"where", "Only where", "e.g. local.x==local.y", "Keeps the configurations that meet this.",
             as_list(&Experiment::where)},
            {"options", "Options", "e.g. -cl-fast-relaxed-math", "Passed to the driver's compiler.",
             as_text(&Experiment::options)},
            {"include", "Header folders", "the file's own", "Semicolons separate folders.",
             as_list(&Experiment::include_folders)},
            {"before", "Source before", "", "Files to put before the kernel's own.", as_list(&Experiment::before)},
            {"after", "Source after", "", "Files to put after the kernel's own.", as_list(&Experiment::after)}};
}

Settings check_settings() {
    return {{"reference", "Reference size", "a power of two", "The local size whose output is right.",
             as_text(&Experiment::reference)},
            {"current", "In use now", "e.g. 64 or driver",
             "The local size that your program uses, for the verdict to compare with.", as_text(&Experiment::current)},
            {"expected", "Expected", "e.g. out=file(out.npy)", "What an output must hold.",
             as_assignments(&Experiment::expected, "BUFFER=file(PATH)")},
            {"compare", "Compare", "e.g. partial=sum", "For each output: elements, sum, min, max, sorted or ignore.",
             as_assignments(&Experiment::compare, "BUFFER=sum")},
            {"tolerance", "Tolerance", "1e-4 for float", "The relative difference allowed in floating-point outputs.",
             as_number<double>(&Experiment::tolerance)}};
}

Settings timing_settings() {
    return {
        {"budget", "Budget (s)", "120 a kernel", "The time for the whole sweep. A space too large for it is searched.",
         as_number<double>(&Experiment::budget_seconds)},
        {"timeout", "Timeout (s)", "10", "How long one launch may take.",
         as_number<double>(&Experiment::timeout_seconds)},
        {"seed", "Seed", "1", "The same seed gives the same random data.", as_number<i64>(&Experiment::seed)}};
}

}  // namespace

SetupPanel::SetupPanel(Session& session) : session_(session) {
    auto* const page = new QWidget;
    form_ = new QFormLayout(page);
    form_->setVerticalSpacing(3);
    QLabel* const description = note_label();
    form_->addRow(description);
    addSettings(size_settings());
    addPaddingChoice();
    addHeading(tr("Arguments"));
    form_->addRow(new ArgumentsForm(session));
    addHeading(tr("Build"));
    addSettings(build_settings());
    addHeading(tr("Checks"));
    addSettings(check_settings());
    addSwitch("allow-races", tr("Races are intended"), &Experiment::allow_races,
              tr("Lets a size run, and win, although the analyzer sees a race in it. Its output is still checked."));
    addHeading(tr("Timing"));
    addSettings(timing_settings());
    addSwitch("thorough", tr("Thorough"), &Experiment::thorough,
              tr("Times every size in full, often enough for an interval, and spends far longer on a close result."));
    addSwitch("cold-cache", tr("Cold caches"), &Experiment::cold_cache,
              tr("Empties the device's caches before each launch, as other work between launches would."));

    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusProxy(findChild<SettingField*>());
    const auto refresh = [=, this] {
        page->setEnabled(session_.hasExperiment());
        show_text(*description, qt(session_.experiment().description));
    };
    connect(&session, &Session::setupReplaced, this, refresh);
    refresh();
}

void SetupPanel::addHeading(const QString& title) {
    QLabel* const heading = heading_label(title);
    heading->setContentsMargins(0, 8, 0, 0);
    form_->addRow(heading);
}

void SetupPanel::addSettings(const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) {
        auto* const field = new SettingField(session_, setting.name, setting.text.write);
        field->editor().setPlaceholderText(setting.placeholder);
        field->editor().setToolTip(setting.help);
        field->editor().setAccessibleName(setting.label);
        form_->addRow(setting.label, field);
        if (setting.name == std::string_view(range_key))
            connect(&session_, &Session::inspectionChanged, field, [this, field] { showRangeGuess(*field); });
        for (const auto signal : {&Session::setupReplaced, &Session::devicesChanged})
            connect(&session_, signal, field,
                    [this, field, read = setting.text.read] { field->setText(read(session_.workingExperiment())); });
    }
}

void SetupPanel::showRangeGuess(SettingField& field) {
    std::string size;
    std::string reason;
    for (const InspectedKernel& kernel : session_.inspection().kernels) {
        if (!session_.isChosen(kernel.name) || kernel.global_guess.empty() || kernel.global == size) continue;
        reason += size.empty() ? kernel.global_guess : fmt::format("; for {} it is {}", kernel.name, kernel.global);
        if (size.empty()) size = kernel.global;
    }
    field.setGuess(size, reason);
}

void SetupPanel::addSwitch(const char* name, const QString& label, bool Experiment::*member, const QString& help) {
    auto* const choice = new QCheckBox(label);
    choice->setObjectName(name);
    choice->setToolTip(help);
    form_->addRow(choice);
    connect(choice, &QCheckBox::clicked, this,
            [=, this](bool on) { session_.edit(name, [&](Experiment& experiment) { experiment.*member = on; }); });
    connect(&session_, &Session::setupReplaced, choice,
            [=, this] { choice->setChecked(session_.experiment().*member); });
}

void SetupPanel::addPaddingChoice() {
    auto* const choice = new QComboBox;
    choice->setObjectName("pad");
    choice->setAccessibleName(tr("Pad"));
    choice->addItems({tr("Where shown safe"), tr("Always"), tr("Never")});
    choice->setToolTip(
        tr("Whether to round the global size up for a local size that does not divide it.\n"
           "That is safe only if the kernel turns the extra work-items away."));
    form_->addRow(tr("Pad"), choice);
    connect(choice, &QComboBox::activated, this, [this](int index) {
        session_.edit("pad", [&](Experiment& experiment) { experiment.padding = static_cast<Padding>(index); });
    });
    connect(&session_, &Session::setupReplaced, choice,
            [=, this] { choice->setCurrentIndex(static_cast<int>(session_.experiment().padding)); });
}

}  // namespace wgx

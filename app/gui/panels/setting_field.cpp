#include "app/gui/panels/setting_field.hpp"

#include <QAction>
#include <QVBoxLayout>

#include "app/gui/widgets/theme.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"

namespace wgx {

SettingField::SettingField(Session& session, std::string setting, const Writer& write)
    : session_(session),
      setting_(std::move(setting)),
      editor_(new QLineEdit),
      problem_(error_label()),
      takeGuess_(editor_->addAction(icon_of(Glyph::guess), QLineEdit::TrailingPosition)) {
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addWidget(editor_);
    layout->addWidget(problem_);
    setFocusProxy(editor_);
    editor_->setObjectName(qt(setting_));
    problem_->setObjectName(qt("problem:" + setting_));

    connect(editor_, &QLineEdit::textEdited, this, [this, write](const QString& text) {
        session_.edit(setting_, [&](Experiment& experiment) { write(experiment, text.trimmed().toStdString()); });
    });
    takeGuess_->setVisible(false);
    connect(takeGuess_, &QAction::triggered, this, [this] { editor_->insert(guess_); });
    connect(editor_, &QLineEdit::textChanged, this,
            [this](const QString& text) { takeGuess_->setVisible(text.isEmpty() && !guess_.isEmpty()); });
    connect(editor_, &QLineEdit::returnPressed, &session, &Session::inspect);
    connect(&session, &Session::problemChanged, this, &SettingField::showProblem);
    showProblem();
}

void SettingField::setText(const std::string& text) {
    if (editor_->text().trimmed() == qt(text)) return;
    editor_->setText(qt(text));
    editor_->setCursorPosition(0);
}

void SettingField::setGuess(const std::string& guess, const std::string& reason) {
    guess_ = reason.empty() ? QString() : qt(guess);
    editor_->setPlaceholderText(guess_);
    editor_->setAccessibleDescription(qt(reason));
    takeGuess_->setToolTip(
        plain_tooltip(fmt::format("A guess: {}\nWhy: {}.\nClick to edit it, or type your own.", guess, reason)));
    takeGuess_->setVisible(editor_->text().isEmpty() && !guess_.isEmpty());
}

void SettingField::showProblem() {
    const auto& problem = session_.problem();
    if (!problem || problem->setting != setting_) return show_text(*problem_, {});
    // The message starts by naming the setting, which the form has just done.
    const auto colon = problem->message.find(": ");
    show_text(*problem_,
              as_sentence(colon == std::string::npos ? problem->message : problem->message.substr(colon + 2)));
}

}  // namespace wgx

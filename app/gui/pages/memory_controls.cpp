#include "app/gui/pages/memory_controls.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include "app/gui/widgets/theme.hpp"
#include "app/plots/style.hpp"

namespace wgx {
namespace {

constexpr int play_interval_ms = 350;

void describe_control(QWidget& control, const char* name, const QString& help) {
    control.setObjectName(name);
    control.setAccessibleName(help);
    control.setToolTip(help);
}

}  // namespace

MemoryControls::MemoryControls()
    : view_(new QComboBox),
      buffer_(new QComboBox),
      group_(new QSpinBox),
      warp_(new QSpinBox),
      rows_(new QComboBox),
      fourItems_(new QCheckBox(tr("4 work-items"))),
      play_(new QToolButton),
      steps_(new QSlider(Qt::Horizontal)),
      position_(new QLabel) {
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(makeChoices());
    layout->addLayout(makeTransport());
}

QLayout* MemoryControls::makeChoices() {
    view_->addItems({tr("Address map"), tr("Lanes"), tr("Banks")});
    buffer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    group_->setPrefix(tr("Group "));
    warp_->setPrefix(tr("Warp "));
    warp_->setMinimum(-1);
    warp_->setSpecialValueText(tr("All warps"));
    rows_->addItem(tr("Cache-line rows"), 0);
    rows_->addItem(tr("Matrix rows"), -1);
    describe_control(*view_, "view", tr("The kind of picture"));
    describe_control(*buffer_, "buffer", tr("The buffer to draw"));
    describe_control(*group_, "group", tr("The work-group to draw, counting along x first"));
    describe_control(*warp_, "warp",
                     tr("A warp is a bundle of work-items that run in lock-step, and reach memory together"));
    describe_control(*rows_, "rows", tr("How long a row of the map is. A matrix's pitch is read from the addresses"));
    describe_control(*fourItems_, "four-items", tr("Follow only four work-items, as you would with pencil and paper"));

    for (QComboBox* const box : {view_, rows_}) connect(box, &QComboBox::activated, this, &MemoryControls::readChoices);
    connect(buffer_, &QComboBox::textActivated, this, [this](const QString& name) { showBuffer(name.toStdString()); });
    connect(warp_, &QSpinBox::valueChanged, this, &MemoryControls::readChoices);
    connect(fourItems_, &QCheckBox::clicked, this, &MemoryControls::readChoices);
    connect(group_, &QSpinBox::valueChanged, this, &MemoryControls::groupChanged);

    choices_ = new QHBoxLayout;
    for (QWidget* const control : std::initializer_list<QWidget*>{view_, buffer_, group_, warp_, rows_, fourItems_})
        choices_->addWidget(control);
    return choices_;
}

void MemoryControls::addChoice(QWidget* choice) {
    choices_->addWidget(choice, 1);
}

QLayout* MemoryControls::makeTransport() {
    auto* const layout = new QHBoxLayout;
    layout->setSpacing(2);
    const auto addButton = [&](QToolButton* button, const char* name, Glyph glyph, const QString& help,
                               const std::function<void()>& clicked) {
        describe_control(*button, name, help);
        button->setIcon(icon_of(glyph));
        button->setAutoRaise(true);
        connect(button, &QToolButton::clicked, this, clicked);
        layout->addWidget(button);
    };
    addButton(new QToolButton, "first-step", Glyph::first, tr("First operation"), [this] { goToStep(0); });
    addButton(new QToolButton, "previous-step", Glyph::previous, tr("Previous operation"),
              [this] { goToStep(steps_->value() - 1); });
    addButton(play_, "play", Glyph::sweep, tr("Play or pause"), [this] {
        if (play_->isChecked() && steps_->value() == steps_->maximum()) goToStep(0);
    });
    addButton(new QToolButton, "next-step", Glyph::next, tr("Next operation"),
              [this] { goToStep(steps_->value() + 1); });
    describe_control(*steps_, "step", tr("The current operation"));
    position_->setObjectName("position");
    position_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Operation 0000 of 0000")));
    layout->addWidget(steps_, 1);
    layout->addSpacing(6);
    layout->addWidget(position_);

    play_->setCheckable(true);
    connect(play_, &QToolButton::toggled, this, [this](bool playing) {
        play_->setIcon(icon_of(playing ? Glyph::pause : Glyph::sweep));
        playing ? ticks_.start(play_interval_ms) : ticks_.stop();
    });
    connect(&ticks_, &QTimer::timeout, this, [this] {
        if (steps_->value() == steps_->maximum() || !isVisible()) return play_->setChecked(false);
        goToStep(steps_->value() + 1);
    });
    connect(steps_, &QSlider::valueChanged, this, &MemoryControls::goToStep);
    return layout;
}

i64 MemoryControls::group() const {
    return group_->value();
}

void MemoryControls::readChoices() {
    const auto view = static_cast<TraceFocus::View>(view_->currentIndex());
    // The banks view finds a local buffer for itself.
    if (view != focus_.view && view == TraceFocus::View::banks) focus_ = {};
    focus_.view = view;
    focus_.warp = warp_->value();
    focus_.four_items = fourItems_->isChecked();
    focus_.row_bytes = rows_->currentData().toInt();
    rows_->setEnabled(view == TraceFocus::View::map);
    emit focusChanged();
}

void MemoryControls::reset() {
    const QSignalBlocker quiet(this);
    play_->setChecked(false);
    group_->setValue(0);
    warp_->setValue(0);
    focus_.buffer.clear();
    focus_.step.reset();
    readChoices();
}

void MemoryControls::showBuffer(const std::string& buffer) {
    if (std::exchange(focus_.buffer, buffer) != buffer) focus_.step.reset();
    emit focusChanged();
}

void MemoryControls::goToStep(i64 step) {
    focus_.step = std::clamp<i64>(step, 0, steps_->maximum());
    emit focusChanged();
}

void MemoryControls::fitTo(const std::vector<const MemoryScene*>& scenes) {
    setEnabled(!scenes.empty());
    if (scenes.empty()) return;
    QStringList buffers;
    i64 groups = 1;
    i64 warps = 1;
    i64 operations = 1;
    for (const MemoryScene* const scene : scenes) {
        const Trace& trace = *scene->trace;
        for (const Site& site : trace.sites) buffers << qt(site.buffer);
        groups = std::max(groups, group_counts(trace.global, trace.local).items());
        warps = std::max(warps, ceil_div(trace.local.items(), trace.architecture.warp_size));
        operations = std::max(operations, scene->operationCount());
    }
    buffers.removeDuplicates();
    const std::array blockers{QSignalBlocker(group_), QSignalBlocker(warp_), QSignalBlocker(steps_)};
    if (buffers != buffers_) {
        buffer_->clear();
        buffer_->addItems(buffers_ = buffers);
    }
    buffer_->setCurrentText(qt(scenes[0]->buffer));
    group_->setMaximum(static_cast<int>(std::min<i64>(groups - 1, INT_MAX)));
    warp_->setMaximum(static_cast<int>(warps - 1));
    steps_->setMaximum(static_cast<int>(operations - 1));
    steps_->setValue(static_cast<int>(focus_.step.value_or(scenes[0]->step)));
    position_->setText(tr("Operation %1 of %2").arg(steps_->value() + 1).arg(operations));
}

}  // namespace wgx

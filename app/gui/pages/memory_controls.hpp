#pragma once

#include <QTimer>
#include <QWidget>

#include "app/plots/memory_scene.hpp"

class QCheckBox;
class QComboBox;
class QHBoxLayout;
class QLabel;
class QSlider;
class QSpinBox;
class QToolButton;

namespace wgx {

/// Chooses what the Memory tab shows, and steps or plays through the operations.
class MemoryControls : public QWidget {
    Q_OBJECT

public:
    MemoryControls();

    const TraceFocus& focus() const { return focus_; }
    i64 group() const;
    void addChoice(QWidget* choice);
    void reset();
    void showBuffer(const std::string& buffer);
    void goToStep(i64 step);
    /// Fits the ranges and the lists to what is being shown. The first scene leads.
    void fitTo(const std::vector<const MemoryScene*>& scenes);

signals:
    void focusChanged();
    void groupChanged();

private:
    QLayout* makeChoices();
    QLayout* makeTransport();
    void readChoices();

    TraceFocus focus_;
    QStringList buffers_;
    QComboBox* view_;
    QComboBox* buffer_;
    QSpinBox* group_;
    QSpinBox* warp_;
    QComboBox* rows_;
    QCheckBox* fourItems_;
    QToolButton* play_;
    QSlider* steps_;
    QLabel* position_;
    QHBoxLayout* choices_ = nullptr;
    QTimer ticks_;
};

}  // namespace wgx

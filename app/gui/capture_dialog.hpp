#pragma once

#include <QDialog>

#include "app/engine/capture.hpp"
#include "app/gui/file_actions.hpp"
#include "app/gui/session/mailbox.hpp"

class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace wgx {

class HeadedList;

/// Runs a program under the capture layer, lists its kernels, and opens the one that is picked.
class CaptureDialog : public QDialog {
    Q_OBJECT

public:
    CaptureDialog(FileActions& files, QWidget* parent);

private:
    void startOrStop();
    void showReport(const CaptureReport& report);

    QLineEdit* command_;
    QLineEdit* folder_;
    QLineEdit* kernels_;
    QSpinBox* launch_;
    QSpinBox* cap_;
    QPushButton* run_;
    QLabel* outcome_;
    HeadedList* list_;
    std::optional<std::stop_source> running_;
    Mailbox mailbox_;
    JobQueue jobs_;
};

}  // namespace wgx

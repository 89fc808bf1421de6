#include "app/gui/capture_dialog.hpp"

#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QSpinBox>

#include "app/gui/widgets/headed_list.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"
#include "core/base/text.hpp"

namespace wgx {

CaptureDialog::CaptureDialog(FileActions& files, QWidget* parent)
    : QDialog(parent),
      command_(new QLineEdit),
      folder_(new QLineEdit(QDir::current().filePath("captured"))),
      kernels_(new QLineEdit),
      launch_(new QSpinBox),
      cap_(new QSpinBox),
      run_(new QPushButton(tr("Run"))),
      outcome_(
          plain_label(tr("The program runs unchanged. One launch of each kernel is saved, with its source and data."))),
      list_(new HeadedList) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Capture from a program"));
    resize(680, 480);
    command_->setPlaceholderText(tr("e.g. python3 simulate.py --steps 10"));
    kernels_->setPlaceholderText(tr("all; or names, with commas between"));
    launch_->setRange(1, INT_MAX);
    cap_->setRange(0, INT_MAX);
    cap_->setValue(static_cast<int>(CaptureOptions().most_mebibytes));
    cap_->setSuffix(" MiB");
    command_->setObjectName("capture-command");
    folder_->setObjectName("capture-folder");
    list_->setObjectName("captured");
    list_->setAccessibleName(tr("Captured kernels"));

    auto* const form = new QFormLayout(this);
    form->addRow(tr("&Command"), command_);
    form->addRow(tr("Save &in"), folder_);
    form->addRow(tr("&Kernels"), kernels_);
    form->addRow(tr("Which &launch"), launch_);
    form->addRow(tr("&Most data"), cap_);
    form->addRow("", run_);
    form->addRow(outcome_);
    form->addRow(list_);
    connect(run_, &QPushButton::clicked, this, &CaptureDialog::startOrStop);
    connect(list_, &QListWidget::itemActivated, this,
            [&files](const QListWidgetItem* item) { files.open(item->data(Qt::UserRole).toString()); });
}

void CaptureDialog::startOrStop() {
    if (running_) return static_cast<void>(running_->request_stop());
    CaptureOptions options{
        {}, folder_->text().toStdString(), split_list(kernels_->text().toStdString()), launch_->value(), cap_->value()};
    for (const QString& word : QProcess::splitCommand(command_->text())) options.command.push_back(word.toStdString());
    if (options.command.empty() || options.folder.empty())
        return outcome_->setText(tr("Give a command, and a folder to save in."));
    run_->setText(tr("Stop"));
    outcome_->setText(tr("Running…"));
    running_ = jobs_.submit("capture", [=, this](Engine& engine, const std::stop_token& stop) {
        CaptureReport report;
        try {
            report = capture(options, engine, stop);
        } catch (const std::exception& error) {
            report.problem = error.what();
        }
        mailbox_.post([=, this] { showReport(report); });
    });
}

void CaptureDialog::showReport(const CaptureReport& report) {
    running_.reset();
    run_->setText(tr("Run"));
    const QString ending =
        report.exit_status != 0 ? tr("The program ended with status %1. ").arg(report.exit_status) : "";
    outcome_->setText(ending + (!report.problem.empty() ? as_sentence(report.problem)
                                : report.kernels.empty()
                                    ? tr("It launched no kernel.")
                                    : tr("Its kernels, by their time on the device. Double-click one to open it.")));
    list_->clear();
    for (const CapturedKernel& kernel : report.kernels)
        list_->addEntry(qt(kernel.name),
                        qt(use_of(kernel) + (kernel.problem.empty() ? "" : " Not saved: " + kernel.problem + ".")),
                        qt(kernel.experiment));
}

}  // namespace wgx

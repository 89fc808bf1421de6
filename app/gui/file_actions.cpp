#include "app/gui/file_actions.hpp"

#include <QFileDialog>
#include <QMessageBox>

#include "app/engine/examples.hpp"
#include "app/plots/style.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {

QString FileActions::askForPath(const QString& title, const QString& filter, const QString& suffixToSave) {
    const QFileInfo current(qt(session_.path()));
    QFileDialog dialog(&window_, title,
                       is_example(session_.path()) || session_.path().empty() ? QDir::currentPath() : current.path(),
                       filter);
    dialog.setFileMode(suffixToSave.isEmpty() ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
    if (!suffixToSave.isEmpty()) {
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffixToSave);
        dialog.selectFile(current.baseName() + "." + suffixToSave);
    }
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void FileActions::askToOpen() {
    open(
        askForPath(tr("Open"), tr("Kernels, experiments and reports (*.cl *.ocl *.clh *.toml *.json);;All files (*)")));
}

void FileActions::open(const QString& path, Session::AfterOpening after) {
    if (!path.isEmpty() && mayLeave()) session_.open(path.toStdString(), after);
}

bool FileActions::save() {
    if (is_example(session_.path())) return saveSetupAs();
    const bool hadEdits = session_.isSourceModified();
    if (!session_.saveSource()) return false;
    return !session_.isSetupModified() || (hadEdits && !is_experiment_file(session_.path())) || saveSetup();
}

bool FileActions::saveSetup() {
    if (!is_experiment_file(session_.path())) return saveSetupAs();
    if (session_.hasSetupChangedOnDisk() &&
        QMessageBox::question(&window_, tr("Replace the set-up?"),
                              tr("Another program has changed the set-up's file. Replace what it wrote?")) !=
            QMessageBox::Yes)
        return false;
    return session_.saveExperiment(session_.path());
}

bool FileActions::saveSetupAs() {
    const QString path = askForPath(is_example(session_.path()) ? tr("Save a copy of the example") : tr("Save set-up"),
                                    tr("Experiments (*.wgx.toml)"), "wgx.toml");
    return !path.isEmpty() && session_.saveExperiment(path.toStdString());
}

bool FileActions::mayLeave() {
    if (!session_.isSetupModified() && !session_.isSourceModified()) return true;
    const auto answer =
        QMessageBox::question(&window_, tr("Save your changes?"),
                              session_.isSourceModified() ? tr("The source has changes that are not saved.")
                                                          : tr("The set-up has changes that are not saved."),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard ||
           (answer == QMessageBox::Save && save() && (!session_.isSetupModified() || saveSetup()));
}

void FileActions::exportAs(ExportFormat format, const Page::Exporter& exporter) {
    const QString suffix = format == ExportFormat::t4 ? "t4.json" : qt(name_of(format));
    const QString path = askForPath(tr("Export"), QString("%1 (*.%2)").arg(suffix.toUpper(), suffix), suffix);
    if (exporter && !path.isEmpty()) session_.exportFile(path.toStdString(), [=] { return exporter(format); });
}

void FileActions::askForBaseline() {
    const QString path = askForPath(tr("Compare with a saved report"), tr("Reports (*.json)"));
    if (!path.isEmpty()) session_.pinFile(path.toStdString());
}

}  // namespace wgx

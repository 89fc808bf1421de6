#pragma once

#include "app/gui/pages/page.hpp"

namespace wgx {

/// Opening, saving and exporting, with the dialogs that they need.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Session& session, QWidget& window) : QObject(&window), session_(session), window_(window) {}

    void askToOpen();
    void open(const QString& path, Session::AfterOpening after = Session::AfterOpening::wait);
    /// Saves the source; and the set-up, if it has a file or is all that there is to save.
    bool save();
    bool saveSetupAs();
    /// Offers to save what has changed. False if the user would rather go back to it.
    bool mayLeave();

    void exportAs(ExportFormat format, const Page::Exporter& exporter);
    void askForBaseline();

private:
    bool saveSetup();
    /// Empty if the user cancels.
    QString askForPath(const QString& title, const QString& filter, const QString& suffixToSave = {});

    Session& session_;
    QWidget& window_;
};

}  // namespace wgx

#include <QApplication>
#include <QCommandLineParser>

#include "app/gui/main_window.hpp"

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setApplicationName("workgroup-explorer");
    QApplication::setApplicationVersion(WGX_VERSION);
    QApplication::setDesktopFileName(WGX_APPLICATION_ID);
    QCommandLineParser parser;
    parser.setApplicationDescription("Finds the work-group size that an OpenCL kernel should use, and why.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "A kernel, an experiment or a report to open.", "[FILE]");
    parser.process(application);

    wgx::MainWindow window;
    window.show();
    if (const QStringList files = parser.positionalArguments(); !files.isEmpty())
        window.session().open(files[0].toStdString());
    return QApplication::exec();
}

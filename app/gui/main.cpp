#include <QApplication>

#include "app/gui/main_window.hpp"

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setApplicationName("workgroup-explorer");
    wgx::MainWindow window;
    window.show();
    if (const QStringList arguments = QApplication::arguments(); arguments.size() > 1)
        window.session().open(arguments[1].toStdString());
    return QApplication::exec();
}

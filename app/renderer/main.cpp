#include <iostream>
#include <iterator>

#include <QApplication>

#include "app/plots/figures.hpp"

// wgx-renderer FIGURE FORMAT: reads a report's JSON from standard input, and writes the picture to standard output.
int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qunsetenv("QT_SCALE_FACTOR");
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    try {
        const std::string json(std::istreambuf_iterator<char>(std::cin), {});
        const QByteArray image = wgx::render_figure(arguments.value(1), arguments.value(2), json);
        std::cout.write(image.data(), image.size()).flush();
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what();
        return 1;
    }
}

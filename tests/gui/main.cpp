#include <QApplication>
#include <gtest/gtest.h>

#include "tests/support/support.hpp"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const wgx::test::Scratch home;
    qputenv("XDG_CONFIG_HOME", home.path("").c_str());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}

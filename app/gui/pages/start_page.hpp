#pragma once

#include <QWidget>

namespace wgx {

class HeadedList;

/// What shows before a file is open: recent files, and examples that are one click from a result.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

signals:
    void openRequested();
    void filePicked(const QString& path);
    void examplePicked(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    HeadedList* makeList(const char* name, const QString& title, void (StartPage::*picked)(const QString&));

    HeadedList* recent_;
};

}  // namespace wgx

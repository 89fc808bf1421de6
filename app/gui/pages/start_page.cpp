#include "app/gui/pages/start_page.hpp"

#include <QDir>
#include <QGridLayout>
#include <QPushButton>
#include <QShortcut>

#include "app/engine/examples.hpp"
#include "app/gui/session/preferences.hpp"
#include "app/gui/widgets/headed_list.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/plots/style.hpp"

namespace wgx {

StartPage::StartPage() : recent_(makeList("recent-files", tr("Recent files"), &StartPage::filePicked)) {
    HeadedList* const list = makeList("example-list", tr("Examples"), &StartPage::examplePicked);
    for (const Example& example : examples())
        list->addEntry(qt(example.title), qt(example.description), qt(example.path));

    auto* const open = new QPushButton(icon_of(Glyph::open), tr("Open a kernel…"));
    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    auto* const layout = new QGridLayout(this);
    layout->setContentsMargins(18, 10, 18, 6);
    layout->setHorizontalSpacing(18);
    layout->addWidget(heading_label(tr("Your own kernel")), 0, 0);
    layout->addWidget(
        note_label(tr("A .cl file is enough: the arguments are guessed, and nothing runs until you sweep.")), 1, 0);
    layout->addWidget(open, 2, 0, Qt::AlignLeft);
    layout->addWidget(recent_, 3, 0);
    layout->addWidget(heading_label(tr("Examples: click one to sweep it")), 0, 1);
    layout->addWidget(list, 1, 1, 3, 1);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(1, 2);
    layout->setRowStretch(3, 1);
}

HeadedList* StartPage::makeList(const char* name, const QString& title, void (StartPage::*picked)(const QString&)) {
    auto* const list = new HeadedList;
    list->setObjectName(name);
    list->setAccessibleName(title);
    const auto pick = [=, this] {
        if (list->currentItem() != nullptr) emit(this->*picked)(list->currentItem()->data(Qt::UserRole).toString());
    };
    connect(list, &QListWidget::itemClicked, this, [=](const QListWidgetItem* item) {
        if (item == list->currentItem()) pick();
    });
    for (const auto key : {Qt::Key_Return, Qt::Key_Enter}) new QShortcut(key, list, pick, Qt::WidgetShortcut);
    return list;
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    recent_->clear();
    for (const QString& path : Preferences().recentFiles())
        recent_->addEntry(QFileInfo(path).fileName(), QFileInfo(path).dir().dirName(), path);
    if (recent_->count() == 0) recent_->addNote(tr("The files that you open will be listed here."));
}

}  // namespace wgx

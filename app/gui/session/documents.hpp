#pragma once

#include <map>
#include <optional>
#include <set>

#include <QFileSystemWatcher>
#include <QTimer>

namespace wgx {

/// A source file as its bytes, so that its encoding and line endings survive an edit.
struct Document {
    std::string text;
    /// What the file held when it was last read or saved.
    std::string saved;
    bool has_byte_order_mark = false;
    /// Another program has saved other text since, while ours is unsaved.
    bool is_in_conflict = false;
    bool is_recovered = false;

    bool is_modified() const { return text != saved; }
};

/// The open source files: their unsaved edits, the drafts that outlive a crash, and saves by other programs.
class Documents : public QObject {
    Q_OBJECT

public:
    Documents();

    /// Opens these, with any drafts, and lets go of any others that have no edits.
    void track(const std::vector<std::string>& paths);
    /// Forgets every file, and the unsaved edits with them.
    void discardAll();

    const Document* find(const std::string& path) const;
    /// The text of each file that differs from the disk's.
    std::map<std::string, std::string> edits() const;

    void edit(const std::string& path, std::string text);
    /// Throws InputError, and overwrites nothing, if a file has changed on disk since it was read.
    void saveAll();
    /// Copies every file into `folder`, with its edits. Throws InputError if another of that name is there.
    void copyAllTo(const std::string& folder) const;
    /// Settles a conflict or a recovery.
    void keepEdits(const std::string& path);
    void dropEdits(const std::string& path);

    /// Looks at the disk now. Network file systems announce no changes.
    void reread();
    void writeDrafts();

signals:
    /// `onDisk` if it was a save by another program.
    void textChanged(bool onDisk);
    void stateChanged();
    void draftFailed(const QString& message);

private:
    void open(const std::string& path);
    void watch();

    std::map<std::string, Document> documents_;
    /// The files whose drafts this window wrote or recovered. Another window's are not ours to remove.
    std::set<std::string> drafted_;
    QFileSystemWatcher watcher_;
    QTimer rereadSoon_;
    QTimer draftSoon_;
};

}  // namespace wgx

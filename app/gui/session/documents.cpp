#include "app/gui/session/documents.hpp"

#include <QFileInfo>

#include "app/gui/session/drafts.hpp"
#include "app/plots/style.hpp"
#include "core/experiment/arguments/blobs.hpp"
#include "core/experiment/source/source.hpp"

namespace wgx {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Nothing while the file is missing or unreadable, as it is for a moment when some editors save.
std::optional<Document> read_document(const std::string& path) {
    try {
        std::string bytes = read_file(path, max_source_bytes + 100);
        const bool has_mark = bytes.starts_with(byte_order_mark);
        bytes.erase(0, has_mark ? byte_order_mark.size() : 0);
        return Document{bytes, bytes, has_mark};
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::string bytes_of(const Document& document) {
    return std::string(document.has_byte_order_mark ? byte_order_mark : "") + document.text;
}

/// A draft's first line names the text that it was an edit of.
std::string draft_heading(const Document& document) {
    return fmt::format("{:016x}\n", hash_bytes(document.saved));
}

}  // namespace

Documents::Documents() {
    // An editor's save is several events, and the file is whole only after the last.
    rereadSoon_.setInterval(15);
    draftSoon_.setInterval(300);
    for (QTimer* const timer : {&rereadSoon_, &draftSoon_}) timer->setSingleShot(true);
    connect(&rereadSoon_, &QTimer::timeout, this, &Documents::reread);
    connect(&draftSoon_, &QTimer::timeout, this, &Documents::writeDrafts);
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        connect(&watcher_, signal, this, [this] { rereadSoon_.start(); });
}

void Documents::open(const std::string& path) {
    std::optional<Document> document = read_document(path);
    if (!document) return;
    if (const auto draft = read_document(draft_path(path, source_draft))) {
        drafted_.insert(path);
        const std::string heading = draft_heading(*document);
        document->text = draft->text.substr(std::min(heading.size(), draft->text.size()));
        document->is_recovered = document->is_modified();
        document->is_in_conflict = document->is_modified() && !draft->text.starts_with(heading);
    }
    documents_[path] = *document;
    if (document->is_recovered) emit textChanged(false);
}

void Documents::track(const std::vector<std::string>& paths) {
    std::erase_if(documents_, [&](const auto& entry) {
        return !entry.second.is_modified() && std::ranges::count(paths, entry.first) == 0;
    });
    for (const std::string& path : paths)
        if (!documents_.contains(path)) open(path);
    watch();
    emit stateChanged();
}

/// A file that is saved by renaming another over it is no longer watched, so its folder is too.
void Documents::watch() {
    QStringList wanted;
    for (const auto& entry : documents_)
        if (const QFileInfo file(qt(entry.first)); wanted << file.absolutePath(), file.exists())
            wanted << file.filePath();
    wanted.removeDuplicates();
    for (const QString& path : watcher_.files() + watcher_.directories())
        if (wanted.removeAll(path) == 0) watcher_.removePath(path);
    if (!wanted.isEmpty()) watcher_.addPaths(wanted);
}

void Documents::discardAll() {
    for (const std::string& path : std::exchange(drafted_, {})) remove_draft(path, source_draft);
    documents_.clear();
    track({});
}

const Document* Documents::find(const std::string& path) const {
    return documents_.contains(path) ? &documents_.at(path) : nullptr;
}

std::map<std::string, std::string> Documents::edits() const {
    std::map<std::string, std::string> texts;
    for (const auto& [path, document] : documents_)
        if (document.is_modified()) texts[path] = document.text;
    return texts;
}

void Documents::edit(const std::string& path, std::string text) {
    if (!documents_.contains(path) || documents_[path].text == text) return;
    documents_[path].text = std::move(text);
    if (!draftSoon_.isActive()) draftSoon_.start();
    emit textChanged(false);
    emit stateChanged();
}

void Documents::writeDrafts() {
    try {
        for (const auto& [path, document] : documents_) {
            if (!document.is_modified()) {
                if (drafted_.erase(path) > 0) remove_draft(path, source_draft);
                continue;
            }
            drafted_.insert(path);
            // A conflict must still be one after a crash, so its draft names no text.
            const std::string heading =
                document.is_in_conflict ? draft_heading({.saved = document.text + '\n'}) : draft_heading(document);
            write_file(draft_path(path, source_draft), heading + document.text, Durability::cache);
        }
    } catch (const InputError& error) {
        emit draftFailed(error.what());
    }
}

void Documents::reread() {
    bool changed = false;
    for (auto& [path, document] : documents_) {
        const std::optional<Document> now = read_document(path);
        if (!now || now->saved == document.saved) continue;
        if (document.is_modified() && now->text != document.text) {
            document.saved = now->saved;
            document.is_in_conflict = true;
        } else {
            changed = changed || now->text != document.text;
            document = *now;
        }
        draftSoon_.start();
    }
    watch();
    emit stateChanged();
    if (changed) emit textChanged(true);
}

void Documents::saveAll() {
    reread();
    for (const auto& [path, document] : documents_)
        if (document.is_in_conflict)
            throw InputError("{} was changed by another program; choose above the editor which text to keep", path);
    for (auto& [path, document] : documents_) {
        if (!document.is_modified()) continue;
        write_file(path, bytes_of(document));
        document = {document.text, document.text, document.has_byte_order_mark};
    }
    writeDrafts();
    emit stateChanged();
}

void Documents::copyAllTo(const std::string& folder) const {
    const auto copy_of = [&](const std::string& path) { return folder / std::filesystem::path(path).filename(); };
    for (const auto& entry : documents_)
        if (const auto there = read_document(copy_of(entry.first)); there && there->text != entry.second.text)
            throw InputError("{} is there already; save the example in another folder", copy_of(entry.first).string());
    for (const auto& [path, document] : documents_) write_file(copy_of(path), bytes_of(document));
}

void Documents::keepEdits(const std::string& path) {
    Document& document = documents_.at(path);
    document.is_in_conflict = document.is_recovered = false;
    writeDrafts();
    emit stateChanged();
}

void Documents::dropEdits(const std::string& path) {
    edit(path, documents_.at(path).saved);
    keepEdits(path);
}

}  // namespace wgx

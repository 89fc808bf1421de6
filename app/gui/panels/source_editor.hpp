#pragma once

#include <Qsci/qsciscintilla.h>

#include "core/base/finding.hpp"

namespace wgx {

/// How well the worst access on a line uses memory.
struct LineEfficiency {
    double fraction = 1;
    std::string explanation;
};

/// An editor for OpenCL C. Lines count from 1. Text goes in and out as bytes, whatever their encoding.
class SourceEditor : public QsciScintilla {
    Q_OBJECT

public:
    SourceEditor();

    void showDocument(const QsciDocument& document);
    std::string bytes() const;
    /// Keeps the place, and can be undone.
    void replaceBytes(const std::string& bytes);

    /// Errors and faults are written under their lines, and advice is a mark in the margin.
    void showFindings(const std::vector<Finding>& findings);
    void showEfficiencies(std::map<int, LineEfficiency> efficiencies);
    void highlightLine(int line);

protected:
    bool viewportEvent(QEvent* event) override;
    bool event(QEvent* event) override;

private:
    void restyle();
    void paintNotes();

    std::vector<Finding> findings_;
    std::map<int, LineEfficiency> efficiencies_;
};

}  // namespace wgx

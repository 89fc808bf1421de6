#include "app/plots/figures.hpp"

#include <QApplication>
#include <QBuffer>
#include <QImage>
#include <QSvgGenerator>

#include "app/plots/heat_map.hpp"
#include "app/plots/memory_scene.hpp"
#include "app/plots/occupancy_charts.hpp"
#include "app/plots/style.hpp"
#include "app/plots/timing_chart.hpp"
#include "core/base/text.hpp"
#include "core/report/json_files.hpp"
#include "core/report/occupancy_text.hpp"

namespace wgx {
namespace {

constexpr int page_width = 1200;
constexpr int page_margin = 16;
constexpr int header_height = 72;
constexpr int footer_height = 28;
constexpr int table_row_height = 19;
constexpr int dots_per_inch = 96;

/// A heading, a line under it, a body and a key.
struct Page {
    QString title;
    QString subtitle;
    QString key;
    int body_height = 0;
    std::function<void(QPainter&, const QRect&)> paint_body;

    QSize size() const { return {page_width, header_height + body_height + footer_height}; }
};

void paint_page(QPainter& painter, const Page& page) {
    const int width = page_width - 2 * page_margin;
    painter.fillRect(QRect({}, page.size()), Qt::white);
    page.paint_body(painter, QRect(page_margin, header_height, width, page.body_height));

    QFont font = QApplication::font();
    painter.setFont(font);
    painter.setPen(QColor(0x555555));
    painter.drawText(QRect(page_margin, header_height - 22, width, 20), Qt::AlignVCenter, page.subtitle);
    painter.drawText(QRect(page_margin, header_height + page.body_height, width, footer_height), Qt::AlignVCenter,
                     page.key);
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * 1.1);
    painter.setFont(font);
    painter.setPen(Qt::black);
    painter.drawText(QRect(page_margin, 6, width, header_height - 28), Qt::AlignVCenter | Qt::TextWordWrap,
                     painter.fontMetrics().elidedText(page.title, Qt::ElideRight, 2 * width - 120));
}

QByteArray encode_page(const Page& page, const QString& format) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == "svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(dots_per_inch);
        svg.setSize(page.size());
        svg.setViewBox(QRect({}, page.size()));
        svg.setTitle("Work-Group Explorer");
        svg.setDescription("");
        QPainter painter(&svg);
        paint_page(painter, page);
    } else {
        QImage image(page.size() * 2, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        paint_page(painter, page);
        painter.end();
        image.save(&buffer, "PNG", 70);
    }
    // Qt escapes markup in names, but not the control characters that XML forbids.
    if (format == "svg") buffer.buffer().removeIf([](char c) { return c >= 0 && c < ' ' && c != '\n'; });
    return buffer.data();
}

Page timings_page(const SharedReport& report) {
    constexpr int chart_height = 520;
    constexpr int map_height = 400;
    std::vector<int> mapped;
    QStringList problems;
    for (int k = 0; k < std::ssize(report->kernels); ++k) {
        if (report->kernels[k].global.dimensions > 1 && mapped.size() < 8) mapped.push_back(k);
        problems << qt(to_string(report->kernels[k].global));
    }
    problems.removeDuplicates();
    return {qt(report->verdict), QObject::tr("%1, problem size %2").arg(qt(report->device.name), problems.join(", ")),
            TimingChart::key(), chart_height + map_height * static_cast<int>(mapped.size()),
            [=](QPainter& painter, const QRect& body) {
                TimingChart chart;
                chart.setReport(report);
                chart.paintInto(painter, QRect(body.topLeft(), QSize(body.width(), chart_height)));
                QRect place(body.left(), body.top() + chart_height, body.width(), map_height);
                for (const int kernel : mapped) {
                    HeatMap map;
                    map.setReport(report, {kernel, -1});
                    map.paintInto(painter, place);
                    place.translate(0, map_height);
                }
            }};
}

/// Paints a table's shown columns from the top of `area`.
void paint_table(QPainter& painter, const QRect& area, const Table& table) {
    painter.setFont(smaller(QApplication::font()));
    painter.setPen(Qt::black);
    painter.drawLine(area.left(), area.top() + table_row_height, area.right(), area.top() + table_row_height);
    QRect cell(area.topLeft(), QSize(0, table_row_height));
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (!table.is_shown(column)) continue;
        QStringList texts{qt(table.columns[column].title)};
        for (const auto& row : table.rows) texts << qt(row[column].shown);
        cell.moveLeft(cell.right() + 1);
        cell.setWidth(painter.fontMetrics().size(0, texts.join('\n')).width() + 22);
        for (int row = 0; row < texts.size(); ++row)
            painter.drawText(cell.translated(0, row * table_row_height), Qt::AlignVCenter, texts[row]);
    }
}

Page memory_page(TraceReport report) {
    constexpr int side_height = 430;
    constexpr int caption_height = 58;
    constexpr std::size_t most_sides = 4;
    constexpr std::size_t most_rows = 40;
    Table table = sites_table(report.all());
    table.rows.resize(std::min(table.rows.size(), most_rows));
    std::vector<MemoryScene> scenes;
    for (Trace& trace : report.traces)
        if (scenes.size() < most_sides)
            report.focus = scenes.emplace_back(std::make_shared<Trace>(std::move(trace)), report.focus, MemoryScene())
                               .followedBy(report.focus);
    const std::shared_ptr<MemoryView> view(MemoryView::create(report.focus.view));
    const int columns = scenes.size() > 1 ? 2 : 1;
    const int sides_height = side_height * static_cast<int>(ceil_div(std::ssize(scenes), columns));
    return {QObject::tr("How work-group %1 reaches %2")
                .arg(scenes.at(0).trace->recorded_group)
                .arg(scenes[0].buffer.empty() ? "memory" : qt(scenes[0].buffer)),
            qt(method_of(*scenes[0].trace)), view->key(),
            sides_height + table_row_height * static_cast<int>(table.rows.size() + 1),
            [=](QPainter& painter, const QRect& body) {
                for (int i = 0; i < std::ssize(scenes); ++i) {
                    const QRect side(body.left() + i % columns * body.width() / columns,
                                     body.top() + i / columns * side_height + 6, body.width() / columns - 12,
                                     side_height - 14);
                    painter.setFont(QApplication::font());
                    painter.setPen(Qt::black);
                    painter.drawText(side, Qt::TextWordWrap,
                                     qt(title_of(*scenes[i].trace)) + "\n" + scenes[i].caption());
                    view->setScene({});
                    view->setScene(scenes[i]);
                    view->paintInto(painter, side.adjusted(0, caption_height, 0, 0));
                }
                paint_table(painter, body.adjusted(0, sides_height, 0, 0), table);
            }};
}

Page occupancy_page(const OccupancyReport& report) {
    constexpr int text_height = 84;
    constexpr int chart_height = 380;
    constexpr int curve_height = 280;
    const auto chart = std::make_shared<OccupancyChart>();
    chart->setReport(report);
    return {qt(headline_of(report)), qt(report.architecture.title + ". Source: " + report.architecture.source),
            chart->key(), text_height + chart_height + (report.what_if.empty() ? 0 : curve_height),
            [=](QPainter& painter, const QRect& body) {
                painter.setFont(QApplication::font());
                painter.drawText(body.adjusted(0, 4, 0, 0), Qt::TextWordWrap,
                                 qt(join(details_of(report), " ") + "\n" + join(local_memory_advice(report), " ")));
                chart->paintInto(painter, QRect(body.left(), body.top() + text_height, body.width(), chart_height));
                for (int i = 0; i < std::ssize(report.what_if); ++i) {
                    WhatIfChart curve(i);
                    curve.setReport(report);
                    curve.paintInto(painter,
                                    QRect(body.left() + i * body.width() / 3, body.top() + text_height + chart_height,
                                          body.width() / 3, curve_height));
                }
            }};
}

}  // namespace

QByteArray render_figure(const QString& figure, const QString& format, const std::string& report) {
    QApplication::setPalette(light_palette());
    QApplication::setFont(QFont("DejaVu Sans", 10));
    if (figure == "timings")
        return encode_page(timings_page(std::make_shared<Report>(parse_report(report, "the report"))), format);
    if (figure == "memory") return encode_page(memory_page(unpack_trace_report(report)), format);
    if (figure == "occupancy") return encode_page(occupancy_page(parse_occupancy_report(report)), format);
    throw Error("there is no figure " + figure.toStdString());
}

}  // namespace wgx

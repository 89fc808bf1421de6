#include "core/experiment/arguments/contents.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/parallel.hpp"

namespace wgx {
namespace {

/// Visits the elements of a span with the index that each has before any transposition.
template <class Visit>
void for_each_element(const Contents& contents, i64 first, std::span<std::byte> out, Visit visit) {
    const i64 rows = contents.transposed_rows > 0 ? contents.transposed_rows : contents.count;
    const i64 columns = contents.transposed_rows > 0 ? contents.count / rows : 1;
    const i64 size = contents.layout.size;
    i64 row = first % rows;
    i64 column = first / rows;
    for (i64 offset = 0; offset + size <= std::ssize(out); offset += size) {
        visit(row * columns + column, out.data() + offset);
        if (++row == rows) {
            row = 0;
            ++column;
        }
    }
}

/// From 0 up to 1, with no more bits than `scalar` keeps, so that rounding cannot reach the excluded end.
double unit_random(u64 stream, i64 index, Scalar scalar) {
    const auto bits = static_cast<i64>(scramble(stream + static_cast<u64>(index) * 0x9e3779b97f4a7c15ULL) >> 11U);
    if (scalar == Scalar::float32) return static_cast<double>(bits >> 29) * 0x1p-24;
    return scalar == Scalar::half ? static_cast<double>(bits >> 42) * 0x1p-11 : static_cast<double>(bits) * 0x1p-53;
}

u64 stream_at(const Contents& contents, i64 offset) {
    return scramble(contents.seed + static_cast<u64>(offset));
}

void generate_series(const Contents& contents, const Series& series, i64 first, std::span<std::byte> out) {
    const Member& member = contents.layout.members.at(series.member);
    const Scalar scalar = member.scalar;
    const double low = series.low;
    const double width = series.high - series.low;
    const float highest_float = std::nextafter(static_cast<float>(series.high), -INFINITY);
    for (i64 component = 0; component < member.count; ++component) {
        const i64 offset = member.offset_of(component);
        const u64 stream = stream_at(contents, offset);
        if (series.random && scalar == Scalar::float32) {
            // By far the commonest data, so it avoids the general conversion.
            for_each_element(contents, first, out, [=](i64 index, std::byte* element) {
                const float value = std::min(
                    highest_float, static_cast<float>(low + width * unit_random(stream, index, Scalar::float32)));
                std::memcpy(element + offset, &value, sizeof value);
            });
            continue;
        }
        for_each_element(contents, first, out, [&](i64 index, std::byte* element) {
            const double value = low + (series.random ? width * unit_random(stream, index, scalar)
                                                      : series.step * static_cast<double>(index));
            store_scalar(scalar, is_real(scalar) ? value : std::floor(value), element + offset);
        });
    }
}

}  // namespace

void generate(const Contents& contents, const BlobSource& blobs, i64 first, std::span<std::byte> out) {
    const i64 size = contents.layout.size;
    if (contents.data != 0 && contents.transposed_rows == 0) return blobs(contents.data, first * size, out);
    if (contents.data != 0)
        return for_each_element(contents, first, out, [&](i64 index, std::byte* element) {
            blobs(contents.data, index * size, std::span(element, size));
        });
    if (contents.element.empty()) {
        std::memset(out.data(), 0, out.size());
    } else {
        for_each_element(contents, first, out,
                         [&](i64, std::byte* element) { std::memcpy(element, contents.element.data(), size); });
    }
    for (const Series& series : contents.series) generate_series(contents, series, first, out);
}

std::optional<u64> unit_random_stream(const Contents& contents) {
    if (contents.data != 0 || contents.transposed_rows != 0 || contents.layout.size != sizeof(float) ||
        contents.series.size() != 1)
        return std::nullopt;
    const Series& series = contents.series[0];
    if (contents.layout.members.at(series.member).scalar != Scalar::float32 || !series.random || series.low != 0 ||
        series.high != 1)
        return std::nullopt;
    return stream_at(contents, 0);
}

void generate_in_parallel(const Contents& contents, const BlobSource& blobs, i64 first, std::span<std::byte> out) {
    const i64 size = contents.layout.size;
    const auto fill = [&](i64 start, i64 count) {
        generate(contents, blobs, first + start / size, out.subspan(start, count));
    };
    parallel_for_bytes(std::ssize(out), fill, size);
}

}  // namespace wgx

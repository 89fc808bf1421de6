#include "core/analysis/run/region.hpp"

#include "core/analysis/lower/numbers.hpp"

namespace wgx {

Region::Region(const BoundArgument& argument, bool is_constant, BlobSource blobs)
    : name(argument.name),
      bytes(argument.contents.bytes()),
      element_bytes(std::max<i64>(1, argument.contents.layout.size)),
      image(argument.image),
      is_argument(true),
      is_written(argument.written || argument.kind == ArgumentKind::local),
      contents_(argument.contents),
      blobs_(std::move(blobs)) {
    if (is_constant) space = Space::constant;
    if (argument.image) space = Space::image;
    if (argument.kind == ArgumentKind::local) space = Space::local;
}

Region::Region(const Variable& variable, const Bytes& initial, i64 lanes)
    : name(variable.name),
      space(variable.space),
      bytes(variable.bytes),
      element_bytes(variable.element_bytes),
      is_written(space != Space::constant),
      initial_(initial) {
    constexpr i64 most_bytes = 256 << 20;
    if (space == Space::local) return;
    const i64 copies = space == Space::item ? lanes : 1;
    if (bytes > most_bytes / copies) throw Halt{{"budget", fmt::format("{} is too large to trace", name)}};
    lane_stride_ = space == Space::item ? bytes : 0;
    dense_.resize(bytes * copies);
    reset_items();
}

void Region::reset_items() {
    for (std::size_t start = 0; !initial_.empty() && start < dense_.size(); start += bytes)
        std::memcpy(&dense_[start], initial_.data(), std::min<std::size_t>(initial_.size(), bytes));
}

bool Region::write(i64 offset, int length, std::size_t lane, u64 value) {
    if (read(offset, length, lane) == (value & low_bits(8 * length))) return false;
    if (straddles_pages(offset, length)) {
        for (int i = 0; i < length; ++i) *place(offset + i, lane) = static_cast<std::byte>(value >> (8 * i));
    } else {
        std::memcpy(place(offset, lane), &value, length);
    }
    return true;
}

void Region::fill(i64 number, Page& page) const {
    if (contents_.count == 0 || space == Space::local) return;
    const i64 start = number * page_bytes;
    const i64 first = start / element_bytes;
    const i64 end = std::min(contents_.count, ceil_div(start + page_bytes, element_bytes));
    std::vector<std::byte> elements((end - first) * element_bytes);
    generate(contents_, blobs_, first, elements);
    const i64 skipped = start - first * element_bytes;
    std::memcpy(page.data(), &elements[skipped], std::min(page_bytes, std::ssize(elements) - skipped));
}

}  // namespace wgx

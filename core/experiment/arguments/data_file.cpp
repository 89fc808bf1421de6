#include "core/experiment/arguments/data_file.hpp"

#include <algorithm>
#include <cstring>
#include <regex>
#include <span>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 max_data_file_bytes = i64{16} << 30;
constexpr i64 max_npy_header_bytes = 4096;
constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyArray {
    Scalar scalar = Scalar::float32;
    bool big_endian = false;
    bool fortran_order = false;
    std::vector<i64> shape;
    i64 count = 1;
    /// Where the values start in the file.
    i64 start = 0;
};

/// `file` need hold only the header.
NpyArray parse_npy(std::string_view file, i64 file_bytes) {
    const std::size_t length_bytes = file.size() > 6 && file[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    if (file.size() >= 12) std::memcpy(&length, file.data() + 8, length_bytes);
    if (length == 0 || length > max_npy_header_bytes || 8 + length_bytes + length > file.size())
        throw InputError("its NumPy header is damaged");
    const std::string header(file.substr(8 + length_bytes, length));

    std::smatch type;
    std::smatch shape;
    if (!std::regex_search(header, type, std::regex(R"('descr':\s*'([<>|=])([iub][1248]|f[248]|c8|c16)')")))
        throw InputError("it does not hold plain numbers; save an integer or float array, or raw bytes with tofile()");
    if (!std::regex_search(header, shape, std::regex(R"('shape':\s*\(([0-9, ]*)\))")))
        throw InputError("its NumPy header has no shape");

    NpyArray array{.big_endian = type[1] == ">",
                   .fortran_order = contains_word(header, "True"),
                   .start = static_cast<i64>(8 + length_bytes + length)};
    const char family = type.str(2)[0];
    const int bytes = std::stoi(type.str(2).substr(1)) / (family == 'c' ? 2 : 1);
    array.scalar = family == 'f' || family == 'c' ? real_scalar(bytes) : integer_scalar(bytes, family == 'i');
    for (const std::string& size : split(shape.str(1), ','))
        if (!size.empty()) array.shape.push_back(parse_number<i64>(size).value_or(max_data_file_bytes));
    if (family == 'c') {
        if (array.fortran_order) throw InputError("it is complex and in Fortran order; save it in C order");
        array.shape.push_back(2);
    }
    for (const i64 size : array.shape) array.count = checked_multiply(array.count, size);
    if (checked_multiply(array.count, bytes) != file_bytes - array.start)
        throw InputError("its header promises {} values, but it holds {} bytes", array.count, file_bytes - array.start);
    return array;
}

/// The `index`-th value in C order.
Number npy_value(const NpyArray& array, std::string_view data, i64 index) {
    if (array.fortran_order) {
        i64 stored = 0;
        for (auto size = array.shape.rbegin(); size != array.shape.rend(); index /= *size++)
            stored = stored * *size + index % *size;
        index = stored;
    }
    const int size = size_of(array.scalar);
    std::array<std::byte, 8> bytes{};
    std::memcpy(bytes.data(), data.data() + index * size, size);
    if (array.big_endian) std::reverse(bytes.begin(), bytes.begin() + size);
    return load_scalar(array.scalar, bytes.data());
}

/// Nothing if the file's own bytes are already right.
std::optional<std::string> converted_elements(const NpyArray& array, const OpenFile& file, Layout layout) {
    // An array of four columns for a 3-vector includes the padding, as PyOpenCL stores it.
    if (!layout.is_struct() && layout.members[0].count == 3 && !array.shape.empty() && array.shape.back() == 4)
        layout.members[0].count = 4;
    i64 per_element = 0;
    for (const Member& member : layout.members) per_element += member.count;
    if (per_element == 0 || array.count % per_element != 0)
        throw InputError("it holds {} values, which is not a multiple of the {} in an element", array.count,
                         per_element);

    if (!array.big_endian && !array.fortran_order && per_element * size_of(array.scalar) == layout.size &&
        std::ranges::count(layout.members, array.scalar, &Member::scalar) == std::ssize(layout.members))
        return std::nullopt;

    if (checked_multiply(array.count / per_element, layout.size) > max_data_file_bytes)
        throw InputError("converted, it would be larger than the limit of {}", format_bytes(max_data_file_bytes));
    const std::string data = file.read(array.start, file.size());
    std::string elements(array.count / per_element * layout.size, '\0');
    i64 index = 0;
    for (const auto bytes = std::as_writable_bytes(std::span(elements)); index < array.count;) {
        std::byte* const element = &bytes[index / per_element * layout.size];
        for (const Member& member : layout.members)
            for (i64 component = 0; component < member.count; ++component) {
                Number value = npy_value(array, data, index++);
                if (member.scalar != array.scalar) {
                    // The top half of a ulong's range loads as negative.
                    if (array.scalar == Scalar::uint64 && as_real(value) < 0) value = as_real(value) + 0x1p64;
                    require_fit(member.scalar, value);
                }
                store_scalar(member.scalar, value, element + member.offset_of(component));
            }
    }
    return elements;
}

}  // namespace

LoadedData load_data_file(const std::string& path, const Layout& layout, BlobStore& blobs) {
    const auto file = std::make_shared<const OpenFile>(path);
    try {
        if (file->size() > max_data_file_bytes)
            throw InputError("it is larger than the limit of {}", format_bytes(max_data_file_bytes));
        i64 start = 0;
        std::optional<std::string> converted;
        if (const std::string head = file->read(0, 2 * max_npy_header_bytes); head.starts_with(npy_magic)) {
            const NpyArray array = parse_npy(head, file->size());
            start = array.start;
            converted = converted_elements(array, *file, layout);
        } else if (std::regex_search(path, std::regex(R"(\.(npy|npz|csv|txt)$)", std::regex::icase))) {
            throw InputError("it is neither a single NumPy array nor raw bytes; write it with numpy.save()");
        }
        const i64 bytes = converted ? std::ssize(*converted) : file->size() - start;
        if (bytes == 0) throw InputError("it holds no data");
        if (bytes % layout.size != 0)
            throw InputError("its {} bytes are not a whole number of {}-byte elements", bytes, layout.size);
        return {converted ? blobs.add(std::move(*converted)) : blobs.add(file, start), bytes};
    } catch (const InputError& error) {
        throw InputError("cannot use {}: {}", path, error.what());
    }
}

}  // namespace wgx

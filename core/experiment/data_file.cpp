#include "core/experiment/data_file.hpp"

#include <algorithm>
#include <cstring>
#include <regex>
#include <span>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 max_data_file_bytes = i64{16} << 30;
constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyArray {
    Scalar scalar = Scalar::float32;
    bool big_endian = false;
    bool fortran_order = false;
    std::vector<i64> shape;
    i64 count = 1;
    std::string_view data;
};

NpyArray parse_npy(std::string_view file) {
    const std::size_t length_bytes = file.size() > 6 && file[6] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    if (file.size() >= 12) std::memcpy(&length, file.data() + 8, length_bytes);
    if (length == 0 || length > 4096 || 8 + length_bytes + length > file.size())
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
                   .data = file.substr(8 + length_bytes + length)};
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
    if (checked_multiply(array.count, bytes) != std::ssize(array.data))
        throw InputError("its header promises {} values, but it holds {} bytes", array.count, array.data.size());
    return array;
}

/// The `index`-th value in C order.
Number npy_value(const NpyArray& array, i64 index) {
    if (array.fortran_order) {
        i64 stored = 0;
        for (auto size = array.shape.rbegin(); size != array.shape.rend(); index /= *size++)
            stored = stored * *size + index % *size;
        index = stored;
    }
    const int size = size_of(array.scalar);
    std::array<std::byte, 8> bytes{};
    std::memcpy(bytes.data(), array.data.data() + index * size, size);
    if (array.big_endian) std::reverse(bytes.begin(), bytes.begin() + size);
    return load_scalar(array.scalar, bytes.data());
}

std::string npy_elements(const NpyArray& array, Layout layout) {
    // An array of four columns for a 3-vector includes the padding, as PyOpenCL stores it.
    if (!layout.is_struct() && layout.members[0].count == 3 && !array.shape.empty() && array.shape.back() == 4)
        layout.members[0].count = 4;
    i64 per_element = 0;
    for (const Member& member : layout.members) per_element += member.count;
    if (per_element == 0 || array.count % per_element != 0)
        throw InputError("it holds {} values, which is not a multiple of the {} in an element", array.count,
                         per_element);

    std::string elements(array.count / per_element * layout.size, '\0');
    i64 index = 0;
    for (const auto bytes = std::as_writable_bytes(std::span(elements)); index < array.count;) {
        std::byte* const element = &bytes[index / per_element * layout.size];
        for (const Member& member : layout.members)
            for (i64 component = 0; component < member.count; ++component) {
                const Number value = npy_value(array, index++);
                if (member.scalar != array.scalar) require_fit(member.scalar, value);
                store_scalar(member.scalar, value, element + member.offset_of(component));
            }
    }
    return elements;
}

}  // namespace

std::string read_data_file(const std::string& path, const Layout& layout) {
    std::string bytes = read_file(path, max_data_file_bytes);
    try {
        if (bytes.starts_with(npy_magic)) {
            bytes = npy_elements(parse_npy(bytes), layout);
        } else if (std::regex_search(path, std::regex(R"(\.(npy|npz|csv|txt)$)", std::regex::icase))) {
            throw InputError("it is neither a single NumPy array nor raw bytes; write it with numpy.save()");
        }
        if (bytes.empty()) throw InputError("it holds no data");
        if (std::ssize(bytes) % layout.size != 0)
            throw InputError("its {} bytes are not a whole number of {}-byte elements", bytes.size(), layout.size);
    } catch (const InputError& error) {
        throw InputError("cannot use {}: {}", path, error.what());
    }
    return bytes;
}

}  // namespace wgx

#include "core/experiment/outputs/fingerprint.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "core/base/parallel.hpp"

namespace wgx {
namespace {

constexpr i64 fingerprint_blocks = 32;

struct BlockSums {
    double signed_sum = 0;
    double squares = 0;
    double sum = 0;
    i64 not_finite = 0;
    u64 hash = 0;

    void add(u64 place, u64 bits, double value) {
        constexpr double marker = 1e100;
        const u64 mixed = scramble(place + 1);
        hash += scramble(bits ^ mixed);
        if (!(std::abs(value) < marker)) {
            ++not_finite;
            return;
        }
        signed_sum += value * (1 - static_cast<double>(mixed & 2U));
        squares += value * value;
        sum += value;
    }
};

BlockSums sums_of(const Layout& layout, i64 first, std::span<const std::byte> elements) {
    i64 scalars = 0;
    for (const Member& member : layout.members) scalars += member.count;
    BlockSums sums;
    u64 place = first * scalars;
    // By far the commonest output, so it avoids the general conversion.
    if (!layout.is_struct() && layout.members[0].scalar == Scalar::float32 && 4 * scalars == layout.size) {
        for (std::size_t start = 0; start < elements.size(); start += 4) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, &elements[start], sizeof bits);
            sums.add(place++, bits, std::bit_cast<float>(bits));
        }
        return sums;
    }
    for (std::size_t start = 0; start < elements.size(); start += layout.size)
        for (const Member& member : layout.members)
            for (i64 component = 0; component < member.count; ++component) {
                const std::byte* const at = &elements[start + member.offset_of(component)];
                u64 bits = 0;
                std::memcpy(&bits, at, size_of(member.scalar));
                sums.add(place++, bits, as_real(load_scalar(member.scalar, at)));
            }
    return sums;
}

}  // namespace

Fingerprinter::Fingerprinter(const Layout& layout, i64 elements)
    : layout_(layout), block_elements_(ceil_div(elements, fingerprint_blocks)) {
    for (const Member& member : layout.members) print_.count += elements * member.count;
    print_.signed_sums = print_.squares = std::vector<double>(ceil_div(elements, block_elements_));
}

void Fingerprinter::add(i64 first, std::span<const std::byte> elements) {
    const i64 end = first + std::ssize(elements) / layout_.size;
    const i64 first_block = first / block_elements_;
    std::vector<BlockSums> blocks(ceil_div(end, block_elements_) - first_block);
    const auto sum_block = [&](std::size_t i) {
        const i64 block_start = (first_block + static_cast<i64>(i)) * block_elements_;
        const i64 from = std::max(first, block_start);
        const i64 to = std::min(end, block_start + block_elements_);
        blocks[i] = sums_of(layout_, from, elements.subspan((from - first) * layout_.size, (to - from) * layout_.size));
    };
    parallel_for(blocks.size(), sum_block, ceil_div(std::ssize(elements), bytes_worth_a_thread));
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        print_.signed_sums[first_block + i] += blocks[i].signed_sum;
        print_.squares[first_block + i] += blocks[i].squares;
        print_.sum += blocks[i].sum;
        print_.not_finite += blocks[i].not_finite;
        hash_ += blocks[i].hash;
    }
}

Fingerprint Fingerprinter::finish(std::optional<double> tolerance) const {
    Fingerprint print = print_;
    print.hash = fmt::format("{:016x}", hash_);
    for (const Member& member : layout_.members)
        if (is_real(member.scalar))
            print.tolerance = std::max(print.tolerance, tolerance.value_or(default_tolerance(member.scalar)));
    return print;
}

Agreement agreement_of(const Fingerprint& a, const Fingerprint& b) {
    if (a.count == b.count && a.hash == b.hash) return Agreement::identical;
    const double tolerance = std::max(a.tolerance, b.tolerance);
    const auto are_close = [&](double x, double y, double squares) {
        return std::abs(x - y) <= tolerance * std::max({std::abs(x), std::abs(y), std::sqrt(squares)});
    };
    if (a.is_unordered || b.is_unordered)
        return are_close(a.sum, b.sum, std::reduce(a.squares.begin(), a.squares.end())) ? Agreement::close
                                                                                        : Agreement::different;
    const std::size_t blocks = a.signed_sums.size();
    if (a.count != b.count || b.signed_sums.size() != blocks || a.squares.size() != blocks) return Agreement::unknown;
    bool is_close = tolerance > 0 && a.not_finite == b.not_finite;
    for (std::size_t i = 0; i < blocks; ++i)
        is_close = is_close && are_close(a.signed_sums[i], b.signed_sums[i], a.squares[i]);
    return is_close ? Agreement::close : Agreement::different;
}

}  // namespace wgx

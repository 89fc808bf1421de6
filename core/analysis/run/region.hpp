#pragma once

#include <cstring>
#include <unordered_map>

#include "core/analysis/lower/code.hpp"
#include "core/experiment/arguments/contents.hpp"

namespace wgx {

/// Finds pages by number, remembering recent ones so that most look-ups skip the hash table.
template <class Page>
class PageTable {
public:
    /// `make` fills a page that is new.
    template <class Make>
    Page& at(i64 number, Make make) {
        auto& [known, page] = recent_[(static_cast<u64>(number) * 0x9e3779b97f4a7c15ULL) >> (64 - recent_bits)];
        if (page == nullptr || known != number) {
            const auto [entry, is_new] = pages_.try_emplace(number);
            if (is_new) make(entry->second);
            known = number;
            page = &entry->second;
        }
        return *page;
    }

    i64 bytes() const { return static_cast<i64>(pages_.size() * sizeof(Page)); }
    void clear() { *this = {}; }

private:
    static constexpr int recent_bits = 10;

    std::unordered_map<i64, Page> pages_;
    std::array<std::pair<i64, Page*>, 1U << recent_bits> recent_{};
};

/// One buffer, image or variable. An argument's pages are made when first touched, so a huge one costs nothing.
class Region {
public:
    Region() = default;
    Region(const BoundArgument& argument, bool is_constant, BlobSource blobs);
    Region(const Variable& variable, const Bytes& initial, i64 lanes);

    std::string name = "a null or wild pointer";
    Space space = Space::global;
    /// For private memory, one work-item's.
    i64 bytes = 0;
    i64 element_bytes = 1;
    std::optional<ImageShape> image;
    bool is_argument = false;
    /// Whether anything may write it, and so whether it can have a race.
    bool is_written = false;

    bool holds(i64 offset, i64 length) const { return offset >= 0 && offset <= bytes - length; }

    u64 read(i64 offset, int length, std::size_t lane) {
        const bool straddles = straddles_pages(offset, length);
        if (length == 4 && !straddles) {
            // A word of its own stays in a register. Filling half of a wider one stalls the read that follows.
            std::uint32_t word = 0;
            std::memcpy(&word, place(offset, lane), sizeof word);
            return word;
        }
        u64 value = 0;
        if (straddles) {
            for (int i = 0; i < length; ++i) value |= std::to_integer<u64>(*place(offset + i, lane)) << (8 * i);
        } else {
            std::memcpy(&value, place(offset, lane), length);
        }
        return value;
    }

    /// Says whether that changed anything.
    bool write(i64 offset, int length, std::size_t lane, u64 value);

    /// Gives every work-item of a new group its own copy of a struct passed by value.
    void reset_items();
    i64 paged_bytes() const { return pages_.bytes(); }
    /// Forgets all writes.
    void drop_pages() { pages_.clear(); }

private:
    static constexpr int page_shift = 9;
    static constexpr i64 page_bytes = 1 << page_shift;
    using Page = std::array<std::byte, page_bytes>;

    static bool straddles_pages(i64 offset, int length) { return (offset & (page_bytes - 1)) + length > page_bytes; }

    std::byte* place(i64 offset, std::size_t lane) {
        if (!dense_.empty()) return &dense_[lane * lane_stride_ + offset];
        const i64 number = offset >> page_shift;
        return &pages_.at(number, [&](Page& page) { fill(number, page); })[offset & (page_bytes - 1)];
    }

    void fill(i64 number, Page& page) const;

    std::vector<std::byte> dense_;
    i64 lane_stride_ = 0;
    Bytes initial_;
    PageTable<Page> pages_;
    Contents contents_;
    BlobSource blobs_;
};

}  // namespace wgx

#pragma once

#include "core/experiment/binder.hpp"
#include "core/statistics/standings.hpp"

namespace wgx {

/// Orders a space of configurations so that a sweep cut short has seen its most promising part: the usual sizes first,
/// and then the neighbours of the fastest so far, mixed with a seeded sample of the rest.
class Search {
public:
    /// Holds a reference to `space`.
    Search(const std::vector<Configuration>& space, const Parameters& usual_parameters, u64 seed);

    /// Up to `count` places in the space that have not been given before. `leaders` are the fastest first.
    Indices next(std::size_t count, const Indices& leaders);
    std::size_t left() const { return left_; }

private:
    Indices neighbours_of(std::size_t leader) const;

    const std::vector<Configuration>& space_;
    Indices order_;
    std::size_t position_ = 0;
    std::vector<bool> is_given_;
    std::size_t left_;
};

}  // namespace wgx

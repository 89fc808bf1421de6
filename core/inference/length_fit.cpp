#include "core/inference/length_fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::size_t most_names = 24;
constexpr std::size_t most_factors = 4;
constexpr i64 widest_halo = 16;

/// A product of names, as text and as its value in each sample.
struct Product {
    std::string text;
    std::vector<double> values;
    double complexity = 0;

    Product times(const Product& other) const {
        Product product{text.empty() ? other.text : text + "*" + other.text, values,
                        complexity + other.complexity + (text.ends_with(other.text) ? 1 : 0)};
        for (std::size_t i = 0; i < values.size(); ++i) product.values[i] *= other.values[i];
        return product;
    }
};

class Fitter {
public:
    explicit Fitter(const std::vector<LengthSample>& samples) : samples_(samples) {}

    Product factor(const std::string& name, i64 added, double complexity) const {
        Product product{added == 0 ? name : fmt::format("({}+{})", name, added), {}, complexity};
        for (const LengthSample& sample : samples_)
            product.values.push_back(static_cast<double>(sample.names.at(name) + added));
        return product;
    }

    /// Tries the product as it is, scaled up, scaled down, and with a constant added.
    void consider(const Product& product) {
        if (product.complexity >= best_cost_ || std::ranges::min(product.values) < 1) return;
        double most = 0;
        for (std::size_t i = 0; i < samples_.size(); ++i) most = std::max(most, needed(i) / product.values[i]);
        if (most < 1.0 / 64 || most > 1e15) return;
        if (most <= 0.5) consider(product, 1 / std::exp2(std::floor(-std::log2(most))));
        consider(product, std::ceil(most));
        if (most > 1) consider(product, std::floor(most));
        if (most > 8) consider(product, std::exp2(std::ceil(std::log2(most))));
    }

    void extend(const Product& product, const std::vector<Product>& factors, std::size_t first, std::size_t count) {
        consider(product);
        for (std::size_t i = first; count < most_factors && i < factors.size() && product.complexity + 1 < best_cost_;
             ++i)
            extend(product.times(factors[i]), factors, i, count + 1);
    }

    FittedLength best;

private:
    double needed(std::size_t sample) const { return static_cast<double>(std::max<i64>(1, samples_[sample].elements)); }

    void consider(const Product& product, double scale) {
        double added = 0;
        for (std::size_t i = 0; i < samples_.size(); ++i)
            added = std::max(added, needed(i) - std::floor(scale * product.values[i]));
        double slack = 1;
        for (std::size_t i = 0; i < samples_.size(); ++i)
            slack = std::max(slack, (std::floor(scale * product.values[i]) + added) / needed(i));
        // A large constant would more likely be some size in disguise, which would not follow that size.
        const auto oddness = [](double constant) {
            return 0.4 + std::abs(std::log2(constant)) / 5 +
                   (constant > 64 && !is_power_of_two(static_cast<i64>(constant)) ? 0.7 : 0);
        };
        const double cost = product.complexity + (scale == 1 ? 0 : oddness(scale)) +
                            (added == 0 ? 0 : 0.3 + oddness(added)) + (slack > 1 ? 0.6 : 0) + 12 * std::log(slack);
        if (cost >= best_cost_) return;
        best_cost_ = cost;
        std::string text = scale < 1 ? fmt::format("{}/{:.0f}", product.text, 1 / scale) : product.text;
        if (scale > 1 || text.empty()) text = fmt::format("{:.0f}{}{}", scale, text.empty() ? "" : "*", text);
        best = {added == 0 ? text : fmt::format("{}+{:.0f}", text, added), slack};
    }

    const std::vector<LengthSample>& samples_;
    double best_cost_ = INFINITY;
};

}  // namespace

FittedLength fit_length(const std::vector<std::string>& names, const std::vector<LengthSample>& samples) {
    Fitter fitter(samples);
    std::vector<Product> factors;
    for (const std::string& name : names) {
        const Product factor = fitter.factor(name, 0, 1 + 0.01 * static_cast<double>(factors.size()));
        const bool is_new =
            std::ranges::none_of(factors, [&](const Product& each) { return each.values == factor.values; });
        if (is_new && factors.size() < most_names && std::ranges::max(factor.values) > 1) factors.push_back(factor);
    }
    for (const Product& factor : factors) fitter.consider(factor);
    fitter.extend({"", std::vector(samples.size(), 1.0)}, factors, 0, 0);

    // A tile with a halo, or with a padded row.
    if (std::ranges::count(names, "local.y") > 0)
        for (i64 across = 0; across <= widest_halo; ++across)
            for (const i64 down : {i64{0}, across}) {
                const Product tile = fitter.factor("local.x", across, 1.3).times(fitter.factor("local.y", down, 1.3));
                fitter.consider(std::ranges::count(names, "local.z") > 0 ? tile.times(fitter.factor("local.z", down, 1))
                                                                         : tile);
            }
    return fitter.best;
}

}  // namespace wgx

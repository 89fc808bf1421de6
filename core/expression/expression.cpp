#include "core/expression/expression.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace wgx {
namespace {

struct Operator {
    std::string_view symbol;
    int precedence;
};

// Longer symbols come first, so that "<=" is not read as "<".
constexpr std::array<Operator, 18> operators{{{"||", 1},
                                              {"&&", 2},
                                              {"==", 6},
                                              {"!=", 6},
                                              {"<=", 7},
                                              {">=", 7},
                                              {"<<", 8},
                                              {">>", 8},
                                              {"|", 3},
                                              {"^", 4},
                                              {"&", 5},
                                              {"<", 7},
                                              {">", 7},
                                              {"+", 9},
                                              {"-", 9},
                                              {"*", 10},
                                              {"/", 10},
                                              {"%", 10}}};

Number truth(bool value) {
    return i64{value ? 1 : 0};
}

bool is_true(const Number& number) {
    return as_real(number) != 0;
}

bool both_whole(const Number& a, const Number& b) {
    return std::holds_alternative<i64>(a) && std::holds_alternative<i64>(b);
}

std::partial_ordering order(const Number& a, const Number& b) {
    if (both_whole(a, b)) return std::get<i64>(a) <=> std::get<i64>(b);
    return as_real(a) <=> as_real(b);
}

i64 apply_to_integers(std::string_view op, i64 a, i64 b) {
    if (op == "+") return checked_add(a, b);
    if (op == "-") return checked_subtract(a, b);
    if (op == "*") return checked_multiply(a, b);
    if (op == "/") return b == -1 ? checked_subtract(0, a) : a / b;
    if (op == "%") return b == -1 ? 0 : a % b;
    if (op == "&") return a & b;
    if (op == "|") return a | b;
    if (op == "^") return a ^ b;
    if (b < 0 || b > 62) throw InputError("a shift by {} overflows 64 bits; shift by 0 to 62", b);
    return op == "<<" ? checked_multiply(a, i64{1} << b) : a >> b;
}

Number apply_operator(std::string_view op, const Number& a, const Number& b) {
    if (op == "||") return truth(is_true(a) || is_true(b));
    if (op == "&&") return truth(is_true(a) && is_true(b));
    if (op == "==") return truth(std::is_eq(order(a, b)));
    if (op == "!=") return truth(std::is_neq(order(a, b)));
    if (op == "<") return truth(std::is_lt(order(a, b)));
    if (op == "<=") return truth(std::is_lteq(order(a, b)));
    if (op == ">") return truth(std::is_gt(order(a, b)));
    if (op == ">=") return truth(std::is_gteq(order(a, b)));
    if ((op == "/" || op == "%") && !is_true(b)) throw InputError("it divides by zero");
    if (!both_whole(a, b)) {
        if (op == "+") return as_real(a) + as_real(b);
        if (op == "-") return as_real(a) - as_real(b);
        if (op == "*") return as_real(a) * as_real(b);
        if (op == "/") return as_real(a) / as_real(b);
    }
    return apply_to_integers(op, as_integer(a), as_integer(b));
}

Number apply_function(const std::string& name, const std::vector<Number>& values) {
    const auto less = [](const Number& a, const Number& b) { return std::is_lt(order(a, b)); };
    const auto positive = [&](const Number& number) {
        if (as_integer(number) < 1) throw InputError("{} needs a positive number, not {}", name, number_text(number));
        return as_integer(number);
    };
    if (name == "min") return std::ranges::min(values, less);
    if (name == "max") return std::ranges::max(values, less);
    if (values.size() == 1) {
        if (name == "abs") return as_real(values[0]) < 0 ? apply_operator("-", i64{0}, values[0]) : values[0];
        if (name == "is_pow2") return truth(is_power_of_two(as_integer(values[0])));
        if (name == "log2") return i64{63 - std::countl_zero(static_cast<u64>(positive(values[0])))};
    }
    if (values.size() == 2) {
        if (name == "ceil_div") return ceil_div(as_integer(values[0]), positive(values[1]));
        if (name == "round_up") return round_up(as_integer(values[0]), positive(values[1]));
    }
    throw InputError(
        "there is no function {} of {}; use min, max, abs(A), log2(A), is_pow2(A), ceil_div(A, B) or round_up(A, B)",
        name, counted(std::ssize(values), "value"));
}

/// Counts the nesting on this thread, which goes on through a name into the expression that it stands for.
class Level {
public:
    Level() {
        require_shallow(depth + 1);
        ++depth;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth; }

private:
    static inline thread_local int depth = 0;
};

/// Evaluates while it parses. An operand that C would skip is parsed with `live` false, and cannot fail.
class Evaluator {
public:
    Evaluator(std::string_view text, const Lookup& lookup) : text_(text), lookup_(lookup) {}

    Number whole_text() {
        const Number value = nested(&Evaluator::conditional, true);
        skip_blanks();
        if (take(",")) throw InputError("it has a comma; write numbers as in 0.5 and 16384");
        if (at_ != text_.size()) fail("an operator");
        return value;
    }

private:
    [[noreturn]] void fail(std::string_view expected) const {
        const std::string rest(text_.substr(at_, 20));
        throw InputError("expected {} {}", expected, rest.empty() ? "at the end" : "at '" + rest + "'");
    }

    void skip_blanks() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

    bool take(std::string_view symbol) {
        skip_blanks();
        if (!text_.substr(at_).starts_with(symbol)) return false;
        at_ += symbol.size();
        return true;
    }

    void expect(std::string_view symbol) {
        if (!take(symbol)) fail(fmt::format("'{}'", symbol));
    }

    Number nested(Number (Evaluator::*rule)(bool), bool live) {
        const Level level;
        return (this->*rule)(live);
    }

    Number conditional(bool live) {
        const Number condition = binary(1, live);
        if (!take("?")) return condition;
        const Number when_true = nested(&Evaluator::conditional, live && is_true(condition));
        expect(":");
        const Number when_false = nested(&Evaluator::conditional, live && !is_true(condition));
        return is_true(condition) ? when_true : when_false;
    }

    Number binary(int lowest_precedence, bool live) {
        Number left = unary(live);
        for (;;) {
            skip_blanks();
            const auto* const op = std::ranges::find_if(
                operators, [&](const Operator& each) { return text_.substr(at_).starts_with(each.symbol); });
            if (op == operators.end() || op->precedence < lowest_precedence) return left;
            at_ += op->symbol.size();
            const bool decided = (op->symbol == "||" && is_true(left)) || (op->symbol == "&&" && !is_true(left));
            const Number right = binary(op->precedence + 1, live && !decided);
            if (live) left = apply_operator(op->symbol, left, right);
        }
    }

    Number unary(bool live) {
        if (take("-")) return apply_operator("-", i64{0}, nested(&Evaluator::unary, live));
        if (take("+")) return nested(&Evaluator::unary, live);
        if (take("!")) return truth(!is_true(nested(&Evaluator::unary, live)));
        if (take("(")) {
            const Number value = nested(&Evaluator::conditional, live);
            expect(")");
            return value;
        }
        const std::string word = take_word();
        if (word.empty()) fail("a number or a name");
        if (!is_identifier(word.substr(0, 1))) return literal(word);
        if (!take("(")) return live ? lookup_(word) : Number{};
        std::vector<Number> values{nested(&Evaluator::conditional, live)};
        while (take(",")) values.push_back(nested(&Evaluator::conditional, live));
        expect(")");
        return live ? apply_function(word, values) : Number{};
    }

    std::string take_word() {
        std::string word;
        for (; at_ < text_.size(); ++at_) {
            const char c = text_[at_];
            const bool exponent_sign = (c == '-' || c == '+') && lower_case(word).ends_with('e') &&
                                       word.find_first_not_of("0123456789.") == word.size() - 1 && word.size() > 1;
            if (!is_identifier_character(c) && c != '.' && !exponent_sign) break;
            word += c;
        }
        return word;
    }

    static Number literal(const std::string& word) {
        std::string digits = lower_case(word);
        const bool hexadecimal = digits.starts_with("0x");
        const bool real = !hexadecimal && digits.find_first_of(".ef") != std::string::npos;
        digits.erase(digits.find_last_not_of(real ? "f" : "ul") + 1);
        if (!real && !hexadecimal && digits.size() > 1 && digits[0] == '0')
            throw InputError("{} starts with a zero; write numbers in decimal, without thousands separators", word);
        if (real) {
            if (const auto value = parse_number<double>(digits)) return *value;
        } else if (const auto value = parse_number<i64>(digits.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10)) {
            return *value;
        }
        throw InputError("'{}' is not a number that fits 64 bits", word);
    }

    std::string_view text_;
    const Lookup& lookup_;
    std::size_t at_ = 0;
};

}  // namespace

Number evaluate(std::string_view text, const Lookup& lookup) {
    return Evaluator(text, lookup).whole_text();
}

i64 evaluate_whole(std::string_view text, const Lookup& lookup) {
    const std::vector<std::string> parts = split(text, '.');
    if (parts.size() == 2 && parts[1].size() == 3 && parse_number<u64>(parts[0] + parts[1]))
        throw InputError("{} is not a whole number; write numbers without thousands separators", text);
    return as_integer(evaluate(text, lookup));
}

i64 as_integer(const Number& number) {
    if (const auto* const whole = std::get_if<i64>(&number)) return *whole;
    const double real = std::get<double>(number);
    if (real != std::trunc(real)) throw InputError("{} is not a whole number", real);
    if (std::abs(real) >= 0x1p63) throw InputError("{} overflows 64 bits; use a smaller value", real);
    return static_cast<i64>(real);
}

double as_real(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::string number_text(const Number& number) {
    if (const auto* const whole = std::get_if<i64>(&number)) return fmt::to_string(*whole);
    return fmt::format("{:#}", std::get<double>(number));
}

}  // namespace wgx

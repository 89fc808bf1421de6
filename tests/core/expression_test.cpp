#include "core/expression/expression.hpp"

#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

Number value_of(const std::string& text) {
    return evaluate(text, [](const std::string& name) -> Number {
        if (name == "local.x") return i64{48};
        throw InputError("no {}", name);
    });
}

TEST(Expression, FollowsC) {
    const std::vector<std::pair<std::string, i64>> cases{{"2 + 3 * 4", 14},
                                                         {"(local.x+2)*(local.x+2)", 2500},
                                                         {"7/2", 3},
                                                         {"-7/2", -3},
                                                         {"10-4-3", 3},
                                                         {"1<<4|1", 17},
                                                         {"1<2==1", 1},
                                                         {"!0 && 2>=2", 1},
                                                         {"0 ? 1 : 0 ? 2 : 3", 3},
                                                         {"0x1e+1", 31},
                                                         {"4096u", 4096},
                                                         {"min(9, local.x, 3)", 3},
                                                         {"ceil_div(100, local.x)", 3},
                                                         {"round_up(318, 32)", 320},
                                                         {"log2(1024)", 10},
                                                         {"is_pow2(local.x)", 0},
                                                         {"abs(-2)", 2}};
    for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), Number(expected)) << text;
}

TEST(Expression, KeepsAll64Bits) {
    EXPECT_EQ(value_of("9007199254740992 + 1"), Number(i64{9007199254740993}));
    EXPECT_EQ(value_of("9007199254740993 == 9007199254740992"), Number(i64{0}));
}

TEST(Expression, ReadsReals) {
    EXPECT_EQ(value_of("1.0/4"), Number(0.25));
    EXPECT_EQ(value_of("2.5e-1f"), Number(0.25));
    EXPECT_EQ(as_integer(value_of("1e6")), 1000000);
}

TEST(Expression, SkipsWhatCWouldSkip) {
    EXPECT_EQ(value_of("0 && 1/0"), Number(i64{0}));
    EXPECT_EQ(value_of("1 ? 5 : missing"), Number(i64{5}));
}

TEST(Expression, NamesEachFault) {
    const std::vector<std::pair<std::string, std::string>> cases{{"4611686018427387904*2", "overflows"},
                                                                 {"(-9223372036854775807-1)/-1", "overflows"},
                                                                 {"1<<63", "overflows"},
                                                                 {"99999999999999999999", "64 bits"},
                                                                 {"1%0", "zero"},
                                                                 {"(1", "')'"},
                                                                 {"1 2", "an operator"},
                                                                 {"", "a number"},
                                                                 {"sqrt(4)", "no function"},
                                                                 {std::string(100000, '('), "deeper"}};
    for (const auto& each : cases) EXPECT_THAT(input_error_of([&] { value_of(each.first); }), HasSubstr(each.second));
}

TEST(Extent, ReadsSizesAsPeopleWriteThem) {
    for (const char* const text : {"32x8", "32 x 8", "32×8", " 32X8 "})
        EXPECT_EQ(parse_extent(text), Extent::of({32, 8}));
    EXPECT_THAT(input_error_of([] { parse_extent("32x0"); }), HasSubstr("at least 1"));
    EXPECT_THAT(input_error_of([] { parse_extent("4294967296x4294967296"); }), HasSubstr("overflows"));
    EXPECT_THAT(input_error_of([] { parse_extent("1x2x3x4"); }), HasSubstr("three dimensions"));
}

}  // namespace
}  // namespace wgx::test

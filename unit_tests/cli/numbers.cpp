// Properties of the parser for lists, on seeded random input.

#include "program/numbers.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <regex>

namespace quarkos::program {
namespace {

constexpr std::array all_lists{WholeNumbers::counted, WholeNumbers::usual, WholeNumbers::unusual};

class Numbers : public testing::Test {
 protected:
  static constexpr int trials = 3000;

  int below(int end) { return static_cast<int>(m_random() % end); }

  std::string one_of(const std::vector<std::string>& texts) {
    return texts[below(static_cast<int>(texts.size()))];
  }

  /// With a point, and a fraction that is not zero.
  std::string decimal() {
    return one_of({"", "-", "+"}) + one_of({"0", std::to_string(below(30))}) + '.' +
           one_of({"", "0", "00"}) + std::to_string(1 + below(200)) + one_of({"", "", "e-3", "E2"});
  }

 private:
  std::mt19937 m_random{13};
};

TEST_F(Numbers, AListWithPointsIsReadAsStrtodReadsItsItems) {
  const std::regex bare_zero_then_digits("[, ]0,[1-9][0-9]*(e-3)?([, ]|$)");
  for (int trial = 0; trial < trials; ++trial) {
    std::string list = decimal();
    std::vector<double> expected{std::strtod(list.c_str(), nullptr)};
    for (int more = below(5); more > 0; --more) {
      const std::string item = one_of({decimal(), std::to_string(below(40) - 20), "5e-3"});
      list += one_of({",", ", ", " , "}) + item;
      expected.push_back(std::strtod(item.c_str(), nullptr));
    }
    ASSERT_EQ(split_numbers<double>(list, ","), expected) << list;
    const bool may_hold_a_fraction = std::regex_search(list, bare_zero_then_digits);
    for (const auto whole : all_lists) {
      ASSERT_EQ(find_decimal_comma(list, whole).has_value(),
                may_hold_a_fraction && whole != WholeNumbers::counted)
          << list;
    }
  }
}

TEST_F(Numbers, ADecimalCommaIsFoundOrLengthensACountedList) {
  for (int trial = 0; trial < trials; ++trial) {
    const std::string separator = one_of({",", ", ", ";", "; "});
    const std::size_t count = 1 + below(4);
    std::string list = decimal();
    for (std::size_t i = 1; i < count; ++i) list += separator + decimal();
    std::ranges::replace(list, '.', ',');
    ASSERT_TRUE(find_decimal_comma(list, WholeNumbers::unusual)) << list;
    ASSERT_NE(split_numbers<double>(list, ",").size(), count) << list;
    const bool starts_below_one = list.starts_with("0,") || list.starts_with("-0,");
    if (starts_below_one || (count > 1 && separator != ",")) {
      ASSERT_TRUE(find_decimal_comma(list, WholeNumbers::usual)) << list;
    }
  }
}

TEST_F(Numbers, AnyTextGivesNothingOrANormalNumberForEachItem) {
  int accepted = 0;
  for (int trial = 0; trial < 10 * trials; ++trial) {
    std::string text;
    for (int length = below(8); length > 0; --length) {
      text += one_of({"0", "1", "32", "1", ",", ".", "-", "+", "e", "e-3", " ", ";", "x", "^", "×",
                      "nan", "inf", std::string(1, '\0')});
    }
    const std::vector<double> numbers = split_numbers<double>(text, ",");
    const std::vector<std::string> items = split(text, ",");
    for (std::size_t i = 0; i < numbers.size(); ++i, ++accepted) {
      ASSERT_EQ(numbers.size(), items.size()) << text;
      char* end = nullptr;
      ASSERT_EQ(numbers[i], std::strtod(items[i].c_str(), &end)) << text;
      ASSERT_EQ(end, items[i].data() + items[i].size()) << text;
      ASSERT_TRUE(numbers[i] == 0 || std::isnormal(numbers[i])) << text;
    }
    if (const auto pair = find_decimal_comma(text, WholeNumbers::unusual)) {
      ASSERT_THAT(text, testing::HasSubstr(*pair));
    }
    ASSERT_LE(split_extents(text).size(), 4 * text.size());
  }
  EXPECT_GT(accepted, trials / 2);
}

TEST_F(Numbers, WholeNumbersPassWhereTheyAreTheLikelyReading) {
  const auto doubts = [](const char* list) {
    return std::ranges::count_if(
        all_lists, [&](WholeNumbers whole) { return find_decimal_comma(list, whole).has_value(); });
  };
  for (const char* list :
       {"1", "1, 5", "0.0,5", "1,-1", "1e-2,5e-2", "0,0,-0.2", "0,0.5", "0.1,0.0,5", "0.1, 0, 5"}) {
    EXPECT_EQ(doubts(list), 0) << list;
  }
  for (const char* list : {"1,5", "1,0,0", "1,286"}) EXPECT_EQ(doubts(list), 1) << list;
  for (const char* list : {"0,5", "0,1,0", "0.1,0,5", "0,25,0.1"})
    EXPECT_EQ(doubts(list), 2) << list;
  for (const char* list : {"0,012,0,06", "1,-0,025", "0,0,-0,2", "0.01,0,05", "1,0,25", "1,5;2"}) {
    EXPECT_EQ(doubts(list), 3) << list;
  }
}

TEST_F(Numbers, ANumberThatWouldLoseDigitsIsMalformed) {
  for (const char* text : {"1e-320", "1e-400", "1e400"}) {
    EXPECT_THAT(split_numbers<double>(text, ","), testing::IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace quarkos::program

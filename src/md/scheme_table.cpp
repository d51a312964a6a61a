#include "md/scheme_table.hpp"

#include <cstddef>

namespace quarkos {
namespace detail {
namespace {

constexpr auto drift = Move::drift;
constexpr auto kick = Move::kick;
constexpr auto inner_kick = Move::inner_kick;

constexpr Move leapfrog[] = {{kick, 0.5}, {drift, 1}, {kick, 0.5}};

/// The λ that gives a step's third-order error its least norm.
constexpr double lambda = 0.1931833275037836;
constexpr Move omelyan[] = {
    {kick, lambda}, {drift, 0.5}, {kick, 1 - 2 * lambda}, {drift, 0.5}, {kick, lambda}};

constexpr Move force_gradient[] = {
    {kick, 1.0 / 6}, {drift, 0.5}, {kick, 2.0 / 3, 1.0 / 24}, {drift, 0.5}, {kick, 1.0 / 6}};

/// Two of Omelyan's schemes with λ = 0.2 and the drift first, at steps of 2h and 2h/3.
constexpr Move three_g_one_f[] = {{drift, 2.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 4.0 / 15}, {kick, 1},
                                  {drift, 2.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 4.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 6.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 4.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 2.0 / 15}, {kick, 1},
                                  {drift, 4.0 / 15}, {inner_kick, 1.0 / 3},
                                  {drift, 2.0 / 15}};

constexpr std::array<SchemeTable, all_schemes.size()> tables{{
    {"leapfrog", /*order=*/2, /*period=*/1, /*scales=*/1, leapfrog},
    {"omelyan", 2, 1, 1, omelyan},
    {"force-gradient", 4, 1, 1, force_gradient},
    {"3g1f", 2, 2, 2, three_g_one_f},
}};

}  // namespace

const SchemeTable& table_of(Scheme scheme) { return tables.at(static_cast<std::size_t>(scheme)); }

}  // namespace detail

const char* to_string(Scheme scheme) { return detail::table_of(scheme).name; }

}  // namespace quarkos

#include "io/modes_header.hpp"

#include <cmath>

#include "io/header_text.hpp"
#include "io/json_values.hpp"

namespace quarkos::detail {
namespace {

constexpr int version = 1;
constexpr std::int64_t longest_line = 1 << 20;
constexpr std::array parity_names{"even", "odd"};

template <class T>
T entry(const Json& line, const char* key) {
  require(line.contains(key), "the modes' description has no ", key, "; the file is corrupt");
  return value_of<T>(line[key]);
}

void check(const Eigenvalues& numbers, const Payload& payload) {
  const auto& [eigenvalues, residuals, norm, origin] = numbers;
  require(!eigenvalues.empty() && residuals.size() == eigenvalues.size() &&
              payload.arrays % std::ssize(eigenvalues) == 0,
          "there are ", eigenvalues.size(), " eigenvalues and ", residuals.size(),
          " residuals for ", payload.arrays, " components");
  const auto is_finite = [](double number) { return std::isfinite(number); };
  require(std::ranges::all_of(eigenvalues, is_finite) &&
              std::ranges::all_of(residuals, is_finite) && is_finite(norm),
          "the modes' numbers are not finite");
}

}  // namespace

Eigenvalues numbers_in(const Header& header) {
  const Json line = parse_object(header.metadata.record_xml);
  return {entry<std::vector<double>>(line, "eigenvalues"),
          entry<std::vector<double>>(line, "residuals"), entry<double>(line, "operator_norm"),
          entry<std::string>(line, "origin")};
}

Header parse_modes(std::istream& file, Content wanted) {
  require(is_npy(read_start(file, signature_bytes)), "this is not a file of Quarkos' modes");
  Header header{parse_npy_start(file, wanted)};
  Payload& payload = header.payload;
  const std::int64_t end = payload.offset + payload.bytes();
  const std::int64_t rest = size_of(file) - end;
  require(rest >= 0, "the file ends ", -rest, " bytes before its vectors do; copy it again");
  require(0 < rest && rest <= longest_line,
          "no description of modes follows the array; the file is cut short, or holds no modes");
  header.metadata.record_xml = read_header_bytes(file, end, rest);

  const Json line = parse_object(header.metadata.record_xml);
  const int stated = entry<int>(line, "quarkos_modes");
  require(stated == version, "the modes have version ", stated, " of the format, and only ",
          version, " is read; use a later Quarkos");
  const auto parity = entry<std::string>(line, "parity");
  if (parity != "both") {
    payload.parity = std::ranges::find(parity_names, parity) - parity_names.begin();
    require(payload.parity < 2, "the parity is ", excerpt(parity), "; the file is corrupt");
    payload.extents[0] *= 2;
  }
  payload.checksum_kind = ChecksumKind::milc;
  payload.checksum = entry<Checksum>(line, "checksum");
  check_claims(payload);
  check(numbers_in(header), payload);
  return header;
}

Frame modes_frame(const Payload& payload, const Eigenvalues& numbers) {
  check(numbers, payload);
  const Json line{{"quarkos_modes", version},
                  {"parity", payload.parity ? parity_names.at(*payload.parity) : "both"},
                  {"origin", numbers.origin},
                  {"operator_norm", numbers.operator_norm},
                  {"eigenvalues", numbers.eigenvalues},
                  {"residuals", numbers.residuals},
                  {"checksum", payload.checksum}};
  Frame frame{npy_frame(payload).before, text_of(line) + '\n'};
  require(std::ssize(frame.after) <= longest_line, "the modes' origin is too long");
  return frame;
}

}  // namespace quarkos::detail

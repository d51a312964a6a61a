// Writes each fuzzer's first inputs to FOLDER/<parser>: small files in every variant of a format.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

#include "io/formats.hpp"
#include "io/lime_records.hpp"
#include "io/modes_header.hpp"
#include "md/history_lines.hpp"
#include "runtime/tuning_cache.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using detail::Content;
using detail::Payload;

Payload two_sites(FileFormat format, FilePrecision precision = FilePrecision::float32) {
  Payload payload = detail::payload_to_write(format, precision, {});
  payload.extents = {2, 1, 1, 1};
  payload.checksum = {0x1234abcd, 0xff};
  payload.plaquette = 0.59;
  payload.link_trace = -1e-3;
  return payload;
}

GaugeMetadata labels() {
  return {.logical_name = "lfn://a",
          .sequence_number = 5,
          .ensemble_id = " <&\n",
          .date = "then",
          .boundaries = {"", "", "", "ANTIPERIODIC"},
          .header_entries = {{"a=", "END_HEADER"}}};
}

std::string file_of(const Payload& payload, const GaugeMetadata& metadata = {}) {
  const detail::Frame frame = frame_for(payload, {.metadata = metadata});
  return frame.before + std::string(payload.bytes(), '\0') + frame.after;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::vector<std::string> milc_seeds() {
  Payload big_endian = two_sites(FileFormat::milc);
  big_endian.byte_order = std::endian::big;
  return {file_of(two_sites(FileFormat::milc)), file_of(big_endian, labels())};
}

std::vector<std::string> nersc_seeds() {
  const std::string usual = file_of(two_sites(FileFormat::nersc));
  Payload two_rows = two_sites(FileFormat::nersc, FilePrecision::float64);
  two_rows.rows = 2;
  return {usual, replaced(file_of(two_rows, labels()), "_3x3", ""),
          replaced(usual, "BIG", "LITTLE"),
          replaced(usual, "FLOATING_POINT = IEEE32BIG", " floating_point=\tieee32\r"),
          replaced(usual, "CHECKSUM = ", "ID =\nCHECKSUM = 0x")};
}

std::vector<std::string> lime_seeds() {
  const std::string ildg = file_of(two_sites(FileFormat::ildg));
  const std::string scidac = file_of(two_sites(FileFormat::scidac, FilePrecision::float64));
  Payload two_rows = two_sites(FileFormat::ildg, FilePrecision::float64);
  two_rows.rows = 2;
  const auto record = [](const char* type, const std::string& text) {
    return detail::lime::text_record(type, text, detail::lime::inside);
  };
  std::string unit_rows(576, '\0');
  unit_rows.replace(0, 2, "\x3f\x80").replace(32, 2, "\x3f\x80");
  const std::string bare = record("ildg-binary-data", unit_rows);
  const std::string grid =
      record("grid-format",
             "<dimension><elem>2</elem><elem>1</elem><elem>1</elem><elem>1</elem></"
             "dimension><floating_point>IEEE32BIG</floating_point><ensemble_id>a</ensemble_id>");
  const std::string scalar =
      record("scidac-private-record-xml", "<typesize>4</typesize><datacount>1</datacount>") +
      record("scidac-binary-data", "12345678");
  return {ildg + '\n',
          scidac,
          scidac + ildg,
          bare,
          grid + bare,
          scalar + ildg,
          record("scidac-sitelist", "") + bare,
          file_of(two_sites(FileFormat::scidac), labels()),
          replaced(file_of(two_rows), "<field>su3gauge</field>", "<rows>      2   </rows>")};
}

std::vector<std::string> openqcd_seeds() {
  Payload smallest = two_sites(FileFormat::openqcd, FilePrecision::float64);
  smallest.extents = {2, 2, 2, 2};
  return {file_of(smallest)};
}

std::vector<std::string> npy_seeds() {
  const std::string links = file_of(two_sites(FileFormat::npy));
  std::vector<std::string> seeds{links, replaced(links, "<c8", ">c8"),
                                 replaced(links, "\x01", "\x02").insert(10, 2, '\0')};
  for (const Content content : {Content::vector, Content::spinor}) {
    for (const int arrays : {1, 2}) {
      Payload payload = two_sites(FileFormat::npy, FilePrecision::float64);
      payload.content = content;
      payload.arrays = arrays;
      payload.has_leading_axis = arrays > 1;
      seeds.push_back(file_of(payload));
    }
  }
  return seeds;
}

std::vector<std::string> modes_seeds() {
  Payload payload = two_sites(FileFormat::npy);
  payload.content = Content::vector;
  payload.extents = {2, 1, 1, 1};
  payload.parity = 1;
  payload.arrays = 2;
  payload.has_leading_axis = true;
  const detail::Frame frame = detail::modes_frame(payload, {{0.5, 1}, {1e-9, 0}, 24, "\"λ\"\n"});
  return {frame.before + std::string(payload.bytes(), '\0') + frame.after};
}

std::vector<std::string> tuning_cache_seeds() {
  const std::string usual = detail::tuning_cache_text(
      {{"quarkos::copy; \"λ\"\n", {{"size", 128}, {"rows", -2147483647}}}, {"b", {}}});
  return {detail::tuning_cache_text({}), usual,
          "\xef\xbb\xbf"
          R"({"entries": {"a": {"n": 1}}, "quarkos_tuning_cache": 1})",
          replaced(usual, "128", R"([1.5e3, null, true, {"\ud83d\ude00": "x"}])")};
}

std::vector<std::string> run_text_seeds() {
  return {R"({"lattice": [4,4,4,8], "start": "a", "beta": 6, "masses": [0.1], "flavors": [4],
              "naik-epsilons": [0, "auto"], "seed": 3, "integrator": "3g1f"} // a comment)",
          detail::history_line({.trajectory = 1, .steps = 4, .iterations = {9, 5}})};
}

/// What an earlier run added goes, so that a seeded run repeats.
void save(const fs::path& folder, const std::vector<std::string>& seeds) {
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    std::ofstream(folder / std::to_string(i), std::ios::binary) << seeds[i];
  }
}

}  // namespace
}  // namespace quarkos::test

int main(int argc, char** argv) {
  using namespace quarkos::test;
  if (argc != 2) {
    std::cerr << "usage: fuzz_seeds FOLDER\n";
    return EXIT_FAILURE;
  }
  const std::filesystem::path folder = argv[1];
  save(folder / "milc", milc_seeds());
  save(folder / "nersc", nersc_seeds());
  save(folder / "lime", lime_seeds());
  save(folder / "openqcd", openqcd_seeds());
  save(folder / "npy", npy_seeds());
  save(folder / "modes", modes_seeds());
  save(folder / "tuning_cache", tuning_cache_seeds());
  save(folder / "run_texts", run_text_seeds());
}

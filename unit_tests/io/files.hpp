#pragma once

/// \file
/// Files made and taken apart byte by byte, with none of the library's code.

#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/plain.hpp"

namespace quarkos::test {

/// With a space and non-ASCII letters in its name.
std::filesystem::path make_temporary_folder();

std::string contents_of(const std::filesystem::path& path);
void save(const std::filesystem::path& path, const std::string& bytes);
std::vector<std::string> names_in(const std::filesystem::path& folder);

/// `text` with its first `from` replaced. It must have one.
std::string replaced(std::string text, const std::string& from, const std::string& to);

struct Encoding {
  int real_bytes = 8;
  std::endian order = std::endian::big;
  int rows = 3;
};

std::string bytes_of(std::uint64_t value, int size, std::endian order);
std::string payload_of(const plain::Links& links, const Encoding& encoding);
std::string payload_of(const plain::Vectors& vectors, const Encoding& encoding);
plain::Links rounded_to_float(plain::Links links);
double plaquette_of(const plain::Links& u);

/// With the time links of the last slice negated.
plain::Links with_boundary_sign(plain::Links links);

/// How a MILC file's writer rotates the words of its sums.
enum class MilcSums {
  usual,
  signed_words,              ///< on a processor that shifts by 32 bits when told to
  signed_words_short_shift,  ///< on one that takes 32 for 0
  zeros
};

std::string milc_file(const plain::Links& links, std::endian order,
                      MilcSums sums = MilcSums::usual);

std::string openqcd_file(const plain::Links& links);

/// `lines` go between the extents and the checksum.
std::string nersc_file(const plain::Links& links, const Encoding& encoding,
                       const std::string& lines);

std::string lime_record(const std::string& type, const std::string& data, int flags = 0xc000);
std::string ildg_format_record(const plain::Site& extents, int bits);
std::string scidac_checksum_xml(const std::string& payload, std::size_t site_bytes);

std::string npy_file(const std::string& type, const std::string& shape, const std::string& payload);
/// In complex128, as numpy.save writes it.
std::string npy_file(const plain::Links& links);

/// The largest difference between two complex128 files, or NaN if their headers differ.
double npy_distance(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace quarkos::test

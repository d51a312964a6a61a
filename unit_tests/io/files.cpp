#include "io/files.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;

std::uint64_t word_at(const std::string& bytes, std::size_t at, int size, std::endian order) {
  std::uint64_t word = 0;
  for (int i = 0; i < size; ++i) {
    const int place = order == std::endian::little ? i : size - 1 - i;
    word |= std::uint64_t{static_cast<unsigned char>(bytes[at + i])} << 8 * place;
  }
  return word;
}

void append(std::string& bytes, plain::Number z, const Encoding& encoding) {
  for (const double part : {z.real(), z.imag()}) {
    const std::uint64_t bits = encoding.real_bytes == 8
                                   ? std::bit_cast<std::uint64_t>(part)
                                   : std::bit_cast<std::uint32_t>(static_cast<float>(part));
    bytes += bytes_of(bits, encoding.real_bytes, encoding.order);
  }
}

std::array<std::uint32_t, 2> rotated_sums(const std::vector<std::uint32_t>& words,
                                          MilcSums kind = MilcSums::usual) {
  const auto rotated = [&](std::uint32_t word, std::size_t by) -> std::uint32_t {
    if (kind == MilcSums::usual) return std::rotl(word, static_cast<int>(by));
    if (kind == MilcSums::zeros) return 0;
    const std::int64_t with_sign = static_cast<std::int32_t>(word);
    return word << by | with_sign >> (kind == MilcSums::signed_words ? 32 - by : (32 - by) % 32);
  };
  std::array<std::uint32_t, 2> sums{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    sums[0] ^= rotated(words[i], i % 29);
    sums[1] ^= rotated(words[i], i % 31);
  }
  return sums;
}

std::vector<std::uint32_t> words_of(const std::string& payload, std::endian order) {
  std::vector<std::uint32_t> words;
  for (std::size_t at = 0; at < payload.size(); at += 4)
    words.push_back(word_at(payload, at, 4, order));
  return words;
}

}  // namespace

fs::path make_temporary_folder() {
  std::string name = fs::temp_directory_path() / "quarkos tëst λ XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  return name;
}

std::string contents_of(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void save(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string bytes_of(std::uint64_t value, int size, std::endian order) {
  std::string bytes(size, '\0');
  for (int i = 0; i < size; ++i) {
    bytes[order == std::endian::little ? i : size - 1 - i] = static_cast<char>(value >> 8 * i);
  }
  return bytes;
}

std::string payload_of(const plain::Links& links, const Encoding& encoding) {
  std::string bytes;
  for (const plain::Matrix& link : links.values) {
    for (int i = 0; i < 3 * encoding.rows; ++i) append(bytes, link.entries[i], encoding);
  }
  return bytes;
}

std::string payload_of(const plain::Vectors& vectors, const Encoding& encoding) {
  std::string bytes;
  for (const plain::Vector& vector : vectors.values) {
    for (const plain::Number z : vector.entries) append(bytes, z, encoding);
  }
  return bytes;
}

plain::Links rounded_to_float(plain::Links links) {
  for (plain::Matrix& link : links.values) {
    for (plain::Number& z : link.entries) {
      // Volatile, so that no optimiser can skip the rounding.
      const volatile auto re = static_cast<float>(z.real());
      const volatile auto im = static_cast<float>(z.imag());
      z = {re, im};
    }
  }
  return links;
}

double plaquette_of(const plain::Links& u) {
  double sum = 0;
  for (const plain::Site& x : plain::all_sites(u.extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      for (int nu = 0; nu < mu; ++nu) {
        sum += trace(u(x, mu) * u(plain::shifted(x, mu), nu) *
                     dagger(u(x, nu) * u(plain::shifted(x, nu), mu)))
                   .real();
      }
    }
  }
  return sum / (4.5 * static_cast<double>(u.values.size()));
}

plain::Links with_boundary_sign(plain::Links links) {
  for (const plain::Site& x : plain::all_sites(links.extents)) {
    if (x[3] == links.extents[3] - 1) links(x, 3) = -1.0 * links(x, 3);
  }
  return links;
}

std::string openqcd_file(const plain::Links& links) {
  constexpr auto little = std::endian::little;
  constexpr std::array axes{3, 0, 1, 2};
  std::string bytes;
  for (const int axis : axes) bytes += bytes_of(links.extents[axis], 4, little);
  bytes += bytes_of(std::bit_cast<std::uint64_t>(3 * plaquette_of(links)), 8, little);
  const auto [nx, ny, nz, nt] = links.extents;
  for (const auto& [z, y, x, t] : plain::all_sites({nz, ny, nx, nt})) {
    if ((x + y + z + t) % 2 == 0) continue;
    for (const int mu : axes) {
      for (const int steps : {0, -1}) {
        for (const plain::Number entry :
             links(plain::shifted({x, y, z, t}, mu, steps), mu).entries) {
          append(bytes, entry, {8, little});
        }
      }
    }
  }
  return bytes;
}

std::string milc_file(const plain::Links& links, std::endian order, MilcSums sums) {
  const std::string payload = payload_of(links, {4, order});
  std::string header = bytes_of(20103, 4, order);
  for (const int extent : links.extents) header += bytes_of(extent, 4, order);
  header.append(64 + 4, '\0');
  for (const std::uint32_t sum : rotated_sums(words_of(payload, order), sums))
    header += bytes_of(sum, 4, order);
  return header + payload;
}

std::string nersc_file(const plain::Links& links, const Encoding& encoding,
                       const std::string& lines) {
  const std::string payload = payload_of(links, encoding);
  std::uint32_t sum = 0;
  for (const std::uint32_t word : words_of(payload, encoding.order)) sum += word;
  std::ostringstream file;
  file << "BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE" << (encoding.rows == 3 ? "_3x3\n" : "\n");
  for (int axis = 0; axis < 4; ++axis) {
    file << "DIMENSION_" << axis + 1 << " = " << links.extents[axis] << '\n';
  }
  file << lines << "CHECKSUM = " << std::hex << sum << "\nPLAQUETTE = " << std::setprecision(10)
       << plaquette_of(links) << "\nEND_HEADER\n"
       << payload;
  return file.str();
}

std::string lime_record(const std::string& type, const std::string& data, int flags) {
  constexpr auto big = std::endian::big;
  std::string record = bytes_of(0x456789ab, 4, big) + bytes_of(1, 2, big) +
                       bytes_of(flags, 2, big) + bytes_of(data.size(), 8, big) + type;
  record.resize(144);
  return record + data + std::string(-data.size() % 8, '\0');
}

std::string ildg_format_record(const plain::Site& extents, int bits) {
  std::ostringstream xml;
  xml << "<ildgFormat><field>su3gauge</field><precision>" << bits << "</precision>";
  for (int axis = 0; axis < 4; ++axis) {
    xml << "\n<l"
        << "xyzt"[axis] << "> " << extents[axis] << " </l"
        << "xyzt"[axis] << '>';
  }
  return lime_record("ildg-format", xml.str() + "</ildgFormat>");
}

std::string scidac_checksum_xml(const std::string& payload, std::size_t site_bytes) {
  std::vector<std::uint32_t> words;
  for (std::size_t at = 0; at < payload.size(); at += site_bytes) {
    words.push_back(crc32_z(0, reinterpret_cast<const Bytef*>(&payload[at]), site_bytes));
  }
  const auto [a, b] = rotated_sums(words);
  std::ostringstream xml;
  xml << std::hex << "<suma>" << a << "</suma><sumb>" << b << "</sumb>";
  return xml.str();
}

std::string npy_file(const std::string& type, const std::string& shape,
                     const std::string& payload) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }";
  header.resize(117, ' ');
  return "\x93NUMPY" + bytes_of(0x00760001, 4, std::endian::little) + header + '\n' + payload;
}

std::string npy_file(const plain::Links& links) {
  std::string shape;
  for (int axis = 3; axis >= 0; --axis) shape += std::to_string(links.extents[axis]) + ", ";
  return npy_file("<c16", shape + "4, 3, 3", payload_of(links, {8, std::endian::little}));
}

double npy_distance(const fs::path& a, const fs::path& b) {
  constexpr std::size_t header_bytes = 128;
  const std::array files{contents_of(a), contents_of(b)};
  if (files[0].size() != files[1].size() ||
      !files[0].starts_with(files[1].substr(0, header_bytes))) {
    return NAN;
  }
  double largest = 0;
  for (std::size_t at = header_bytes; at < files[0].size(); at += 8) {
    const double difference = std::bit_cast<double>(word_at(files[0], at, 8, std::endian::little)) -
                              std::bit_cast<double>(word_at(files[1], at, 8, std::endian::little));
    if (std::isnan(difference)) return NAN;
    largest = std::max(largest, std::fabs(difference));
  }
  return largest;
}

}  // namespace quarkos::test

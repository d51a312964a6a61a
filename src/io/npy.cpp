// NumPy's .npy: a magic string, a version, the length of a Python dictionary literal that gives the
// element type, order and shape, and then the array.

#include <algorithm>
#include <vector>

#include "io/formats.hpp"
#include "io/header_text.hpp"

namespace quarkos::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr int length_offset = 8;
constexpr std::int64_t longest_dictionary = 1 << 16;

using Shape = std::vector<std::int64_t>;

/// The value of `key`: what lies within its quotes or parentheses, or else a bare word.
std::string_view entry_of(std::string_view dictionary, const std::string& key) {
  const std::size_t at =
      std::min(dictionary.find('\'' + key + '\''), dictionary.find('"' + key + '"'));
  const std::size_t colon = dictionary.find(':', at);
  require(colon != std::string_view::npos, "the .npy header has no ", key, "; the file is corrupt");
  const std::string_view rest = trimmed(dictionary.substr(colon + 1));
  if (rest.starts_with('(')) return rest.substr(1, rest.find(')') - 1);
  if (rest.find_first_of("'\"") == 0) return rest.substr(1, rest.find(rest[0], 1) - 1);
  return trimmed(rest.substr(0, rest.find_first_of(",}")));
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  while (!trimmed(text).empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    shape.push_back(parse_integer("shape", text.substr(0, comma)));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return shape;
}

Shape shape_of(const Payload& payload) {
  const auto [whole_row, y, z, t] = payload.extents;
  const std::int64_t x = payload.row_sites();
  if (payload.content == Content::matrices) return {t, z, y, x, 4, 3, 3};
  Shape shape = payload.content == Content::vector ? Shape{t, z, y, x, 3} : Shape{t, z, y, x, 4, 3};
  if (payload.inner_arrays > 0) {
    shape.insert(shape.begin(), {payload.arrays / payload.inner_arrays, payload.inner_arrays});
  } else if (payload.has_leading_axis) {
    shape.insert(shape.begin(), payload.arrays);
  }
  return shape;
}

void set_shape(Payload& payload, std::string_view text, Content wanted) {
  const Shape shape = parse_shape(text);
  payload.content = wanted;
  payload.has_leading_axis = shape.size() > shape_of(payload).size();
  if (shape.size() == shape_of(payload).size()) {
    const int time = payload.has_leading_axis ? 1 : 0;
    if (time == 1) payload.arrays = shape[0];
    payload.extents = {shape[time + 3], shape[time + 2], shape[time + 1], shape[time]};
  }
  constexpr std::array needs{"links and momenta need (nt, nz, ny, nx, 4, 3, 3)",
                             "a vector needs (nt, nz, ny, nx, 3), and several a leading axis",
                             "a spinor needs (nt, nz, ny, nx, 4, 3), and several a leading axis"};
  require(shape == shape_of(payload), "the array's shape is ", excerpt(header_text("(", text, ")")),
          ", but ", needs[static_cast<int>(wanted)]);
}

}  // namespace

bool is_npy(std::string_view start) { return start.starts_with(npy_magic); }

Payload parse_npy_start(std::istream& file, Content wanted) {
  const std::string start = read_start(file, length_offset);
  require(start.size() == length_offset && is_npy(start),
          "this is not a .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  require(1 <= version && version <= 3, "the .npy version is ", version,
          "; only 1, 2 and 3 are read");
  const int length_bytes = version == 1 ? 2 : 4;
  const auto length = static_cast<std::int64_t>(
      decode_unsigned(read_header_bytes(file, length_offset, length_bytes), std::endian::little));
  require(length <= longest_dictionary, "the .npy header claims ", length,
          " bytes, which is absurd; the file is corrupt");
  const std::string dictionary = read_header_bytes(file, length_offset + length_bytes, length);

  const std::string_view type = entry_of(dictionary, "descr");
  require(type == "<c16" || type == ">c16" || type == "<c8" || type == ">c8",
          "the array's element type is ", excerpt(type), "; save it as complex128 or complex64");
  require(entry_of(dictionary, "fortran_order") == "False",
          "the array is in Fortran order; save numpy.ascontiguousarray of it");

  Payload payload{
      .format = FileFormat::npy,
      .precision = type.ends_with('8') ? FilePrecision::float32 : FilePrecision::float64,
      .byte_order = type[0] == '<' ? std::endian::little : std::endian::big,
      .offset = length_offset + length_bytes + length};
  set_shape(payload, entry_of(dictionary, "shape"), wanted);
  check_claims(payload);
  return payload;
}

Payload parse_npy(std::istream& file, Content wanted) {
  const Payload payload = parse_npy_start(file, wanted);
  check_fills_file(payload, size_of(file));
  return payload;
}

Frame npy_frame(const Payload& payload) {
  std::string shape;
  for (const std::int64_t extent : shape_of(payload)) {
    shape += header_text(shape.empty() ? "" : ", ", extent);
  }
  std::string dictionary = header_text("{'descr': '<c", 2 * payload.real_bytes(),
                                       "', 'fortran_order': False, 'shape': (", shape, "), }");
  // The array starts at a multiple of 64 bytes.
  dictionary.append(63 - (length_offset + 2 + dictionary.size()) % 64, ' ') += '\n';
  const auto number = [](std::size_t value) {
    return encode_unsigned(value, 2, std::endian::little);
  };
  return {header_text(npy_magic, number(1), number(dictionary.size()), dictionary)};
}

}  // namespace quarkos::detail

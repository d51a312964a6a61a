target_sources(quarkos PRIVATE
  checksum.cpp
  chunks.cpp
  field_payload.cpp
  formats.cpp
  gauge_file.cpp
  header_text.cpp
  lime.cpp
  milc.cpp
  mpi_file.cpp
  nersc.cpp
  npy.cpp
  npy_fields.cpp
  numbers.cpp
  payload.cpp
  shared_file.cpp
  writable.cpp)

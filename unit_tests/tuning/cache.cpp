// The cache's text and its file.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <thread>

#include "runtime/tuning_file.hpp"
#include "tuning/fixture.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using detail::parse_tuning_cache;
using detail::TuningCache;

const TuningCache two{{"a \"quoted\" key", {{"size", 128}, {"rows", -1}}}, {"b", {{"size", 64}}}};

std::string with_entries(const std::string& entries) {
  return R"({"quarkos_tuning_cache": 1, "entries": {)" + entries + "}}";
}

TEST(CacheText, KeepsTheWholeEntriesBeforeAnyCut) {
  const std::string text = detail::tuning_cache_text(two);
  for (std::size_t size = 0; size <= text.size(); ++size) {
    const std::string cut = text.substr(0, size);
    TuningCache expected = two;
    if (cut.find("64}") == std::string::npos) expected.erase("b");
    if (cut.find("128}") == std::string::npos) expected.clear();
    EXPECT_EQ(parse_tuning_cache(cut), expected) << cut;
    EXPECT_TRUE(detail::is_tuning_cache(cut)) << cut;
  }
}

TEST(CacheText, SkipsMalformedEntries) {
  const TuningCache good{{"good", {{"n", 2}}}};
  for (const char* bad :
       {R"({"n": 1.5})", R"({"n": "1"})", R"({"n": null})", R"({"n": true})", R"({"n": [1]})",
        R"({"n": {"m": 1}})", R"({"n": 4294967297})", R"({"n": -4294967297})", "[1]", "7"}) {
    EXPECT_EQ(
        parse_tuning_cache(with_entries(R"("bad": )" + std::string(bad) + R"(, "good": {"n": 2})")),
        good)
        << bad;
  }
}

TEST(CacheText, IgnoresOtherVersionsAndWhatPassesItsLimits) {
  const std::string entry = R"("a": {"n": 2})";
  ASSERT_EQ(parse_tuning_cache(with_entries(entry)).size(), 1);
  for (const std::string& text :
       {R"({"quarkos_tuning_cache": 2, "entries": {)" + entry + "}}",
        R"({"entries": {)" + entry + "}}",
        R"({"quarkos_tuning_cache": 1, "entries": [{"n": 2}]})" + std::string(),
        with_entries(R"("deep": )" + std::string(100, '[') + std::string(100, ']') + ',' + entry),
        with_entries('"' + std::string(5000, 'k') + R"(": {"n": 2})"),
        with_entries(std::string(detail::max_tuning_cache_bytes, ' ') + entry)}) {
    EXPECT_THAT(parse_tuning_cache(text), testing::IsEmpty()) << text.substr(0, 80);
  }
}

TEST(CacheText, IsKnownByItsVersionKey) {
  EXPECT_TRUE(detail::is_tuning_cache("{\r\n  \"quarkos_tuning_cache\" : 1, \"entries\": {}}"));
  EXPECT_TRUE(detail::is_tuning_cache(std::string(4096, '\0')));
  EXPECT_FALSE(detail::is_tuning_cache("srun quarkos --tuning-cache \"quarkos_tuning_cache\": 1"));
  EXPECT_FALSE(detail::is_tuning_cache(R"({"entries": {"quarkos_tuning_cache": 1}})"));
  EXPECT_FALSE(detail::is_tuning_cache(std::string(4096, '\0') + "data"));
}

using CacheFile = WithFolder;

TEST_F(CacheFile, LosesNoEntryAndIsAlwaysWholeWhenManyWriteAtOnce) {
  constexpr int writers = 3;
  constexpr int entries = 8;
  const auto write = [&](int writer) {
    const detail::TuningFile file(path);
    for (int n = 0; n < entries; ++n) {
      file.merge({{detail::concatenate(rank, ' ', writer, ' ', n), {{"n", n}}}});
      EXPECT_THAT(file.text(), testing::EndsWith("}}\n"));
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(writers);
  for (int writer = 0; writer < writers; ++writer) threads.emplace_back(write, writer);
  for (std::thread& thread : threads) thread.join();
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT_EQ(entries_in(path).size(), world_size() * writers * entries);
  EXPECT_EQ(names_in(folder).size(), 1);
}

TEST_F(CacheFile, KeepsALinkAndThePermissions) {
  on_first_rank([&] {
    const auto shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    save(path, "");
    fs::permissions(path, shared);
    fs::create_symlink(path, folder / "link");
    detail::TuningFile(folder / "link").merge(two);
    EXPECT_EQ(entries_in(path), two);
    EXPECT_EQ(fs::status(path).permissions(), shared);
  });
}

TEST_F(CacheFile, LoadsAsAnEditorOrAJsonToolSavesIt) {
  const std::string entries =
      "\"entries\": {\r\n\t\"b\": {\r\n\t\t\"size\": 64\r\n\t},\r\n"
      R"("a \u0022quoted\" key": {"size": 128, "rows": -1}})";
  const std::string version = "\"quarkos_tuning_cache\" : 1";
  TuningCache three = two;
  three["c"] = {{"size", 1}};
  for (const char* mark : {"", "\xef\xbb\xbf"}) {
    for (const std::string& keys : {detail::concatenate(version, ",\r\n", entries),
                                    detail::concatenate(entries, ",\r\n", version)}) {
      const detail::TuningFile file(
          file_with(detail::concatenate(mark, "{\r\n", keys, "\r\n}\r\n")));
      EXPECT_EQ(parse_tuning_cache(file.text()), two) << keys;
      on_first_rank([&] { file.merge({{"c", three["c"]}}); });
      EXPECT_EQ(entries_in(path), three) << keys;
    }
  }
}

TEST_F(CacheFile, FollowsADanglingLink) {
  on_first_rank([&] {
    fs::create_symlink("real", path);
    detail::TuningFile(path).merge(two);
    EXPECT_TRUE(fs::is_symlink(path));
    EXPECT_EQ(entries_in(folder / "real"), two);
  });
}

TEST_F(CacheFile, StaysWholeUnderAFileSizeLimit) {
  on_first_rank([&] {
    const detail::TuningFile file(path);
    const std::string before = file.text();
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit low{before.size(), usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &low);
    const bool is_refused = testing::Value([&] { file.merge(two); }, refuses("file size limit"));
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(is_refused);
    EXPECT_EQ(file.text(), before);
    EXPECT_EQ(names_in(folder).size(), 1);
  });
}

TEST_F(CacheFile, LeavesANewerFormatAlone) {
  for (const std::string newer : {R"({"quarkos_tuning_cache": 12, "choices": []})",
                                  "\xef\xbb\xbf{\"choices\": [], \"quarkos_tuning_cache\": 2}"}) {
    detail::TuningFile(file_with(newer)).merge(two);
    EXPECT_EQ(contents_of(path), newer);
  }
}

TEST_F(CacheFile, ReadsAFileThatItCannotWrite) {
  const std::string text = detail::tuning_cache_text(two);
  file_with(text);
  on_first_rank([&] {
    fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
    fs::permissions(folder, fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
    // Root may write anything, so it acts as another user.
    constexpr uid_t nobody = 65534;
    const bool is_root = getuid() == 0;
    ASSERT_TRUE(!is_root || setresuid(nobody, nobody, 0) == 0);
    EXPECT_NO_THROW({
      const detail::TuningFile file(path);
      file.merge({{"c", {{"size", 1}}}});
      EXPECT_EQ(file.text(), text);
    });
    ASSERT_TRUE(!is_root || setresuid(0, 0, 0) == 0);
  });
}

TEST_F(CacheFile, NeedNotWaitForALock) {
  on_first_rank([&] {
    const detail::TuningFile file(path);
    const int holder = open(path.c_str(), O_RDWR);
    ASSERT_EQ(flock(holder, LOCK_EX), 0);
    EXPECT_THAT([&] { file.merge(two, /*wait=*/false); }, refuses("keeps it locked"));
    close(holder);
    file.merge(two, /*wait=*/false);
    EXPECT_EQ(entries_in(path), two);
  });
}

TEST_F(CacheFile, ABadPathIsRefusedOnAllRanks) {
  const auto lattice_with = [](const fs::path& cache) {
    return [cache] {
      return Lattice({6, 6, 6, 6}, MPI_COMM_WORLD,
                     {.context = context_with({.tuning_cache = cache})});
    };
  };
  EXPECT_THAT(lattice_with(folder / "missing" / "cache"), refuses("a folder that exists"));
  EXPECT_THAT(lattice_with(folder), refuses("not a regular file"));
  EXPECT_THAT(lattice_with(rank == world_size() - 1 ? folder : folder / "good"),
              refuses("not a regular file"));
  EXPECT_THAT(lattice_with(file_with("{\"results\": 1}")), refuses("holds something else"));
  EXPECT_EQ(contents_of(path), "{\"results\": 1}");
}

}  // namespace
}  // namespace quarkos::test

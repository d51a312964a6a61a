// What a write does to the folder, and to the file that it replaces.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <quarkos/io/gauge_file.hpp>
#include <quarkos/io/npy.hpp>
#include <quarkos/io/output_group.hpp>
#include <quarkos/io/writable.hpp>

#include "io/fixture.hpp"
#include "io/privileges.hpp"
#include "runtime/pending_file.hpp"

namespace quarkos::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr uid_t other_user = 1234;
constexpr gid_t other_group = 4321;

class SafeWriting : public WithFolder {
 protected:
  auto writing(const fs::path& file, OutputGroup* group = nullptr) const {
    return [this, file, group] { write_npy(exec, links, file, {.group = group}); };
  }

  std::vector<std::string> names() const {
    MPI_Barrier(MPI_COMM_WORLD);
    std::vector<std::string> found = names_in(folder);
    MPI_Barrier(MPI_COMM_WORLD);
    return found;
  }

  static std::array<unsigned, 3> access_to(const fs::path& file) {
    struct stat status {};
    EXPECT_EQ(stat(file.c_str(), &status), 0);
    return {status.st_uid, status.st_gid, status.st_mode & ALLPERMS};
  }

  /// False if this user cannot give a file away.
  bool make_old_file(uid_t owner, gid_t group, mode_t mode) const {
    on_first_rank([&] {
      save(path, "old");
      if (chown(path.c_str(), owner, group) == 0) chmod(path.c_str(), mode);
    });
    return access_to(path) == std::array{owner, group, mode};
  }

  const LinkField<double> links = field_from<LinkField<double>>(su3, lattice);
  const std::string written = npy_file(su3);
};

TEST_F(SafeWriting, DanglingLinksAreFollowed) {
  on_first_rank([&] {
    fs::create_directory(folder / "below");
    fs::create_symlink("below/link", path);
    fs::create_symlink("../real", folder / "below" / "link");
    fs::create_symlink("loop", folder / "loop");
    fs::create_symlink("missing/file", folder / "astray");
  });
  writing(path)();
  EXPECT_TRUE(fs::is_symlink(path) && fs::is_symlink(folder / "below" / "link"));
  EXPECT_TRUE(contents_of(folder / "real") == written);
  EXPECT_THAT(writing(folder / "loop"), refuses("symbolic links"));
  EXPECT_THAT(writing(folder / "astray"), refuses("cannot make a file"));
}

TEST_F(SafeWriting, TheOwnerAndTheGroupAreKept) {
  if (!make_old_file(other_user, other_group, 0640)) GTEST_SKIP() << "needs root";
  writing(path)();
  EXPECT_TRUE(contents_of(path) == written);
  EXPECT_THAT(access_to(path), ElementsAre(other_user, other_group, 0640));
}

TEST_F(SafeWriting, AnOwnerOrAGroupThatCannotBeKeptMustNotMatter) {
  const auto as_any_user = [&] {
    const WithoutPrivileges unprivileged;
    writing(path)();
  };
  if (!make_old_file(geteuid(), other_group, 0640)) GTEST_SKIP() << "needs root";
  EXPECT_THAT(as_any_user, refuses("group (4321)"));
  EXPECT_EQ(contents_of(path), "old");
  make_old_file(other_user, getegid(), 0620);
  EXPECT_THAT(as_any_user, refuses("another user (1234)"));
  EXPECT_THAT(names(), ElementsAre("file"));

  make_old_file(other_user, getegid(), 0660);
  as_any_user();
  EXPECT_THAT(access_to(path), ElementsAre(geteuid(), getegid(), 0660));
}

TEST_F(SafeWriting, AnAccessControlListIsKeptAndNotInherited) {
  const auto entry = [](int tag, int rights, std::uint32_t id = UINT32_MAX) {
    return bytes_of(tag | rights << 16 | std::uint64_t{id} << 32, 8, std::endian::little);
  };
  // The owner, one more user, the group, the mask and the others.
  const std::string list = bytes_of(2, 4, std::endian::little) + entry(0x01, 6) +
                           entry(0x02, 4, other_user) + entry(0x04, 0) + entry(0x10, 4) +
                           entry(0x20, 0);
  const auto list_of_file = [&] {
    std::string found(256, '\0');
    const ssize_t size =
        getxattr(path.c_str(), "system.posix_acl_access", found.data(), found.size());
    return found.substr(0, std::max<ssize_t>(size, 0));
  };
  make_old_file(geteuid(), getegid(), 0640);
  if (setxattr(folder.c_str(), "system.posix_acl_default", list.data(), list.size(), 0) != 0) {
    GTEST_SKIP() << "needs a file system with access control lists";
  }
  writing(path)();
  EXPECT_EQ(list_of_file(), "");
  on_first_rank([&] {
    removexattr(folder.c_str(), "system.posix_acl_default");
    setxattr(path.c_str(), "system.posix_acl_access", list.data(), list.size(), 0);
  });
  writing(path)();
  EXPECT_EQ(list_of_file(), list);
}

TEST_F(SafeWriting, APendingFileIsAsPrivateAsItsTargetFromTheStart) {
  make_old_file(geteuid(), getegid(), 0600);
  {
    detail::PendingFile pending{detail::Destination(path)};
    EXPECT_EQ(access_to(pending.path()), access_to(path));
    pending.give_name();
  }
  EXPECT_THAT(names(), ElementsAre("file"));
}

TEST_F(SafeWriting, ANewFileFollowsTheUmask) {
  const mode_t usual = umask(027);
  writing(path)();
  umask(usual);
  EXPECT_EQ(access_to(path)[2], 0640);
}

TEST_F(SafeWriting, FilesHaveNoNameThatAKilledJobCouldLeave) {
  if (detail::OpenFile(open(folder.c_str(), O_TMPFILE | O_WRONLY, 0600)).descriptor() < 0) {
    GTEST_SKIP() << "needs a file system with O_TMPFILE";
  }
  OutputGroup group(MPI_COMM_WORLD);
  writing(path, &group)();
  EXPECT_THAT(names(), IsEmpty());
}

TEST_F(SafeWriting, RanksThatCannotReachANamelessFileGetOneThatAnyOfThemCanRemove) {
  if (world_size() == 1) GTEST_SKIP() << "needs two ranks";
  OutputGroup group(MPI_COMM_WORLD);
  // This hides rank 0's descriptors, as another node would.
  const auto write_as_if_apart = [&](const fs::path& file) {
    const WithoutPrivileges unprivileged;
    prctl(PR_SET_DUMPABLE, 0);
    writing(file, &group)();
    prctl(PR_SET_DUMPABLE, 1);
  };
  write_as_if_apart(path);
  group.commit();
  EXPECT_TRUE(contents_of(path) == written);

  write_as_if_apart(path);
  write_as_if_apart(folder / "more");
  EXPECT_EQ(names().size(), 3);
  if (rank == world_size() - 1) group.remove_temporary_files();
  EXPECT_THAT(names(), ElementsAre("file"));
}

TEST_F(SafeWriting, AGroupsFilesAppearOnCommit) {
  OutputGroup group(MPI_COMM_WORLD);
  writing(file_with("old"), &group)();
  write_gauge(exec, links, folder / "gauge", FileFormat::milc, {.group = &group});
  EXPECT_THAT(writing(folder / "." / "file", &group), refuses("already has this file"));
  EXPECT_EQ(contents_of(path), "old");
  EXPECT_FALSE(fs::exists(folder / "gauge"));
  MPI_Barrier(MPI_COMM_WORLD);
  group.commit();
  EXPECT_TRUE(contents_of(path) == written);
  EXPECT_TRUE(contents_of(folder / "gauge") == milc_file(su3, std::endian::little));
  EXPECT_THAT(names(), ElementsAre("file", "gauge"));
}

TEST_F(SafeWriting, AGroupThatFailsChangesNothing) {
  file_with("old");
  const auto with_a_failed_write = [&] {
    OutputGroup group(MPI_COMM_WORLD);
    writing(path, &group)();
    writing(folder / "missing" / "second", &group)();
    group.commit();
  };
  EXPECT_THAT(with_a_failed_write, refuses("cannot make a file"));
  EXPECT_THAT(names(), ElementsAre("file"));

  OutputGroup group(MPI_COMM_WORLD);
  writing(path, &group)();
  writing(folder / "second", &group)();
  on_first_rank([&] { fs::create_directory(folder / "second"); });
  EXPECT_THAT([&] { group.commit(); }, refuses("not a regular file"));
  EXPECT_THAT(names(), ElementsAre("file", "second"));
  EXPECT_EQ(contents_of(path), "old");
}

TEST_F(SafeWriting, AGroupOfOtherRanksIsRefused) {
  if (world_size() == 1) GTEST_SKIP() << "needs two ranks";
  OutputGroup group(MPI_COMM_SELF);
  EXPECT_THAT(writing(path, &group), refuses("other ranks"));
}

TEST_F(SafeWriting, PlannedFilesMustFitTogether) {
  auto most = static_cast<std::int64_t>(fs::space(folder).available / 3 * 2);
  MPI_Bcast(&most, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  const auto checking = [](const std::vector<PlannedFile>& files) {
    return [files] { return check_writable(MPI_COMM_WORLD, files); };
  };
  EXPECT_EQ(checking({{path, most}, {folder / "b", 5}})(), most + 5);
  EXPECT_THAT(checking({{path, most}, {folder / "b", most}}),
              refuses(detail::concatenate("2 files on its disk need ", 2 * most, " bytes")));
  EXPECT_THAT(checking({{path, 1}, {folder / "." / "file", 1}}), refuses("two outputs"));
  EXPECT_THAT(checking({{path, 1}, {folder, 1}}), refuses("not a regular file"));
  EXPECT_THAT(checking({{path, INT64_MAX}, {folder / "b", 1}}), refuses("absurd"));
  EXPECT_THAT(names(), IsEmpty());
}

TEST_F(SafeWriting, ReadingDoesNotTouchTheFolder) {
  file_with(written);
  on_first_rank(
      [&] { fs::last_write_time(folder, fs::last_write_time(folder) - std::chrono::hours(1)); });
  const auto before = fs::last_write_time(folder);
  read_gauge<double>(exec, lattice, path);
  EXPECT_EQ(fs::last_write_time(folder), before);
}

}  // namespace
}  // namespace quarkos::test

#pragma once

#include <gtest/gtest.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

namespace quarkos::test {

/// While it lives, this thread has no more rights than an ordinary user, even if it is root's.
class WithoutPrivileges {
 public:
  WithoutPrivileges() {
    EXPECT_EQ(syscall(SYS_capget, &m_header, m_usual.data()), 0);
    auto fewer = m_usual;
    fewer[0].effective = 0;
    EXPECT_EQ(syscall(SYS_capset, &m_header, fewer.data()), 0);
  }
  WithoutPrivileges(const WithoutPrivileges&) = delete;
  WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
  ~WithoutPrivileges() { syscall(SYS_capset, &m_header, m_usual.data()); }

 private:
  __user_cap_header_struct m_header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> m_usual{};
};

}  // namespace quarkos::test

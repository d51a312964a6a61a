#pragma once

namespace quarkos::detail {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters. Unlike std::function it never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable) : m_callable(&callable), m_call(&call<Callable>) {}

  Result operator()(Arguments... arguments) const { return m_call(m_callable, arguments...); }

 private:
  template <class Callable>
  static Result call(const void* callable, Arguments... arguments) {
    return (*static_cast<const Callable*>(callable))(arguments...);
  }

  const void* m_callable;
  Result (*m_call)(const void*, Arguments...);
};

}  // namespace quarkos::detail

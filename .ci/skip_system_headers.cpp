// A clang-tidy plugin that keeps the checks out of system headers. clang-tidy hides what it finds
// there, but searching Kokkos and the standard library takes most of its time.

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

#include <vector>

namespace {

using clang::ast_matchers::MatchFinder;

struct SkipSystemHeaders : clang::tidy::ClangTidyCheck {
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
  }

  // The translation unit is matched before the walk over its declarations starts. Those of a
  // precompiled header, which holds only system headers, are not even loaded.
  void check(const MatchFinder::MatchResult& match) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : match.Context->getTranslationUnitDecl()->noload_decls()) {
      const clang::SourceLocation place = declaration->getLocation();
      if (place.isValid() && !match.SourceManager->isInSystemHeader(place)) {
        own.push_back(declaration);
      }
    }
    match.Context->setTraversalScope(own);
  }
};

struct Module : clang::tidy::ClangTidyModule {
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<SkipSystemHeaders>("quarkos-skip-system-headers");
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registration("quarkos", "");

}  // namespace

#pragma once

// libclang's functions, loaded at run time.

#include <clang-c/Index.h>
#include <dlfcn.h>

#include "source/reader.hpp"

namespace clgauge::source {

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming): libclang's own names.
#define CLGAUGE_LOAD(name) \
  decltype(&clang_##name) name = reinterpret_cast<decltype(&clang_##name)>(find("clang_" #name))

struct libclang {
  void* handle;

  void* find(const char* name) const {
    void* function = handle == nullptr ? nullptr : dlsym(handle, name);
    if (function != nullptr) return function;
    throw unreadable(std::string("cannot load libclang: ") + dlerror());
  }

  std::string text_of(CXString string) const {
    const char* letters = getCString(string);
    std::string text = letters == nullptr ? "" : letters;
    disposeString(string);
    return text;
  }

  CLGAUGE_LOAD(createIndex);
  CLGAUGE_LOAD(disposeIndex);
  CLGAUGE_LOAD(parseTranslationUnit);
  CLGAUGE_LOAD(disposeTranslationUnit);
  CLGAUGE_LOAD(getCString);
  CLGAUGE_LOAD(disposeString);
  CLGAUGE_LOAD(getNumDiagnostics);
  CLGAUGE_LOAD(getDiagnostic);
  CLGAUGE_LOAD(getDiagnosticSeverity);
  CLGAUGE_LOAD(getDiagnosticSpelling);
  CLGAUGE_LOAD(getDiagnosticLocation);
  CLGAUGE_LOAD(getFile);
  CLGAUGE_LOAD(getFileLocation);
  CLGAUGE_LOAD(getRangeStart);
  CLGAUGE_LOAD(getRangeEnd);
  CLGAUGE_LOAD(getTranslationUnitCursor);
  CLGAUGE_LOAD(visitChildren);
  CLGAUGE_LOAD(isAttribute);
  CLGAUGE_LOAD(isReference);
  CLGAUGE_LOAD(equalCursors);
  CLGAUGE_LOAD(getCursorExtent);
  CLGAUGE_LOAD(getCursorLocation);
  CLGAUGE_LOAD(getCursorSpelling);
  CLGAUGE_LOAD(getCursorReferenced);
  CLGAUGE_LOAD(getCursorDefinition);
  CLGAUGE_LOAD(getCursorType);
  CLGAUGE_LOAD(Cursor_isFunctionInlined);
  CLGAUGE_LOAD(Cursor_hasVarDeclGlobalStorage);
  CLGAUGE_LOAD(Cursor_getVarDeclInitializer);
  CLGAUGE_LOAD(Cursor_getOffsetOfField);
  CLGAUGE_LOAD(Cursor_getNumArguments);
  CLGAUGE_LOAD(Cursor_Evaluate);
  CLGAUGE_LOAD(EvalResult_getKind);
  CLGAUGE_LOAD(EvalResult_getAsLongLong);
  CLGAUGE_LOAD(EvalResult_dispose);
  CLGAUGE_LOAD(getCanonicalType);
  CLGAUGE_LOAD(getTypeSpelling);
  CLGAUGE_LOAD(getAddressSpace);
  CLGAUGE_LOAD(isVolatileQualifiedType);
  CLGAUGE_LOAD(isConstQualifiedType);
  CLGAUGE_LOAD(getPointeeType);
  CLGAUGE_LOAD(getElementType);
  CLGAUGE_LOAD(getNumElements);
  CLGAUGE_LOAD(Type_getSizeOf);
  CLGAUGE_LOAD(Type_getAlignOf);
  CLGAUGE_LOAD(Type_visitFields);
};
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

}  // namespace clgauge::source

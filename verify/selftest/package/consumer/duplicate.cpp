#include <clgauge/clgauge.hpp>

template <class T>
struct answer {
  clgauge::result<T> number;

#ifndef WITHOUT_REFERENCE
  void reference() { number.expected = 1; }
#endif
};
CLGAUGE_OPERATION(answer, float, double);

CLGAUGE_IMPLEMENTATION(answer, twin) {
  return [&] { op.number.value = 1; };
}

// Stands for a second file.
namespace elsewhere {

CLGAUGE_IMPLEMENTATION(answer, twin) {
  return [&] { op.number.value = 1; };
}

}  // namespace elsewhere

"""Each kind of finding on its line, beside right kernels that look like it."""

from pathlib import Path

from programs import options_for_program_scope_variables
from sanitized_cases import expect_marked_findings, found, marks, sanitized, write_case


def test_accesses_outside_arrays():
    body = """local int tile[4][16];
      int own[4] = {0, 1, 2, 3};
      tile[l / 16][l % 16] = l; SYNC;
      (void)x[i + 1]; /*stray*/
      z[i] = x[i - 1]; /*stray*/
      z[i + (1L << 40)] = 1; /*stray*/
      z[i] = x[(z - x) + i]; /*stray*/
      z[i] = tile[4][0]; /*stray*/
      z[i] = own[l % 5]; /*stray*/
      z[i] = table[l % 3]; /*stray*/
      z[i] = vload4(0, x + i).x; /*stray*/
      vstore2((int2)0, n / 2, z); /*stray*/
      z[i] = vload_half(2 * n, (global const half*)x); /*stray*/
      atomic_inc(z + n); /*stray*/
      z[i] += ((global const int4*)x)[n / 4].y; /*stray*/
      z[i] = fract(1.5f, (global float*)z - 1); /*stray*/
      z[i] = after(x, i) + after(own, 0);
      global const int* moved = z; moved = x; moved += n; z[i] = *moved; /*stray*/
      struct { global const int* p; } held = {x}; z[i] = held.p[1 << 24]; /*stray*/
      z[i] = (*(global const int2*)(x + 1)).x; /*misaligned*/"""
    start = """constant int table[2] = {1, 2};
      #define AFTER(space) int __attribute__((overloadable)) after(space const int* p, int at) { \\
        return p[at + 1]; }
      AFTER(global) /*stray*/
      AFTER(private)"""
    expect_marked_findings(
        {"strays": body},
        r"k.cl:14: stray access in global memory: work-item 127 reads x\[128\], and x has 128 "
        r"elements\n    \(void\)x\[i \+ 1\];",
        r"work-item 0 reads x\[-1\]",
        r"reads tile\[4\]\[0\], and tile has 4 x 16 elements \(128 times\)",
        r"reads own\[4\]",
        "at byte 4, and needs a multiple of 8",
        "reproduce: .*--gtest_filter=k.strays",
        start=start,
    )


def test_the_forms_of_the_language_keep_their_meaning():
    start = """typedef struct __attribute__((packed)) { char c; int v; } tight;
      #pragma pack(push, 1)
      typedef struct { char c; int v; } also_tight;
      #pragma pack(pop)
      typedef struct { int2 pair; union { int a; float f; }; int rest[1]; } wide;
      inline int sum(const int row[], int count) {
        int s = 0; while (count--) s += *row++; return s; }
      global int* pick(global int* a, int at) { return a + at; }
      int advance(int* at) { return ++*at; }
      int nothing(void);
      int nothing(void) {
        #pragma OPENCL FP_CONTRACT OFF
        #pragma clang fp contract(on)
        return 0; }
      int unused(void) { return __builtin_types_compatible_p(int, float); }
      kernel void add_one(global int* at) { ++*at; }"""
    body = """local int4 lanes[16]; local wide records[64]; local tight packed[64];
      int own[3] = {x[i], 1, 2}, total = sum(own, 3), at = 0;
      ((local int*)lanes)[l] = 0; SYNC;
      if (l < 16) { lanes[l].lo = (int2)(1, 2); lanes[l].s23 += 3; }
      if (l < 16) { (lanes + l)->x--; lanes[l][l % 2]++; }
      records[l].pair.y = 5; records[l].a = 6; l[records].rest[nothing()] = 7;
      packed[l].v = 8; SYNC;
      if (l < 16) lanes[l].zw = (int2)(lanes[l].w);
      SYNC;
      const wide copy = records[63 - l];
      total += copy.pair.y + copy.a + copy.rest[0] + packed[63 - l].v + dot(1.f, lanes[l / 4].w);
      global int *p = 0, *q = l % 2 ? y : z;
      p = pick(z, i); *p = as_int(as_float(as_uint(x[i]))); add_one(p);
      own[at] = advance(&at) * 0 + sizeof x[n]; // Not evaluated.
      #pragma unroll TWO
      for (int k = 0; k < 2; k++) total += q[i] * 0;
      y[i] = total - 37 + sizeof(also_tight) + z[i]-- - x[i] - 1;"""
    expect_marked_findings({"forms": body}, start="#define TWO 2\n" + start)


def test_races():
    bodies = {
        "no_barrier": """local int t[64]; t[l] = x[i];
          z[i] = t[63 - l]; /*race*/""",
        "written_too_soon": """local int t[64]; t[l] = x[i]; SYNC;
          z[i] = t[63 - l]; /*race*/
          t[l] = -1;""",
        "other_values": "z[0] = i; /*race*/",
        "between_groups": """z[i] = 1 + l; barrier(CLK_GLOBAL_MEM_FENCE);
          y[i] += 0 * z[n - 1 - i]; /*race*/""",
        "wrong_fence": """z[i] = 1 + l; SYNC;
          y[i] += 0 * z[i ^ 63]; /*race*/""",
        "beside_atomics": """atomic_inc(z);
          y[i] += 0 * z[0]; /*race*/""",
        "late_start": """local int count; if (l == 0) count = 0;
          atomic_inc(&count); /*race*/""",
        "read_too_soon": """local int count; if (l == 0) count = 0; SYNC; atomic_inc(&count);
          mem_fence(CLK_GLOBAL_MEM_FENCE); barrier(CLK_GLOBAL_MEM_FENCE);
          if (l == 0) z[i] = count; /*race*/""",
        "one_byte": """global char* bytes = (global char*)z; if (l == 0) z[i] = -1; /*race*/
          if (l == 40) bytes[4 * (i - 40) + 1] = 2;""",
        "in_lockstep": """volatile local int t[64]; t[l] = x[i];
          z[i] = t[l ^ 1]; /*lockstep*/""",
        "copy_not_awaited": """local int t[64]; event_t e = async_work_group_copy(t, x, 64, 0);
          z[i] = t[l]; /*race*/
          wait_group_events(1, &e);""",
    }
    expect_marked_findings(
        bodies,
        r"race in local memory: work-item (\d+) of work-group \d reads t\[(\d+)\], which work-item "
        r"\2 writes at k.cl:7, with no barrier between",
        "in another work-group",
        "that has CLK_GLOBAL_MEM_FENCE",
        "only where a sub-group runs in lockstep",
    )


def test_a_finding_beside_a_reliance_on_lockstep_says_that_it_may_follow_from_that():
    stray = "z[i] += x[n + i]; /*stray*/"
    in_step = "volatile local int t[64]; t[l] = x[i];\nz[i] = t[l ^ 1]; /*lockstep*/\n"
    reports = expect_marked_findings({"alone": stray, "beside": in_step + stray}).reports
    for name, report in reports.items():
        assert ("may only follow" in report["findings"][0]["message"]) == (name == "beside")


def test_what_is_no_race():
    swap = "int swap(global int* p, int old) { return atomic_cmpxchg(p, old, old + 1); }"
    body = """local int t[64], same, count; local uchar bytes[64]; local int4 lanes[16];
      same = n; z[1] = 7; y[i] += same - n;
      bytes[l] = l; ((local int*)lanes)[l] = l; if (l == 0) count = 0; SYNC;
      atomic_inc(&count); atomic_add(z, 1);
      for (int old = z[2], seen; (seen = swap(z + 2, old)) != old;) old = seen;
      event_t e = async_work_group_strided_copy(t, x, 64, 2, 0); wait_group_events(1, &e);
      for (int half_ = 32; half_ > 0; half_ /= 2) { if (l < half_) t[l] += t[l + half_]; SYNC; }
      if (l >= 3) z[i] = bytes[63 - l] + lanes[l / 4].x + count;
      barrier(CLK_GLOBAL_MEM_FENCE);
      y[i] += l < 3 || l > 60 ? 0 : 0 * z[i ^ 63];"""
    expect_marked_findings({"right": body}, start=swap)


def test_unset_memory():
    body = """local int t[64], count;
      if (l < 60) t[l] = 1;
      SYNC;
      z[i] = t[l]; /*unset*/
      atomic_inc(&count); /*unset*/
      local int old[64], fresh[64];
      z[i] = atomic_xchg(&old[l], 1); /*unset*/
      if (n > 0) atomic_xchg(&fresh[l], 1);
      int total, set_on_every_real_path;
      for (int k = 0; k < l; ++k) total += k; /*unset*/
      if (n > 0) set_on_every_real_path = 1;
      z[i] = set_on_every_real_path;
      int unchosen; z[i] = select(1, unchosen, 0);
      int result; result = overwritten(result);"""
    expect_marked_findings(
        {"unset": body},
        r"reads t\[6\d\], which nothing",
        "reads total, which",
        start="int overwritten(int v) { return v = 1; }",
    )


def test_barriers_that_some_work_items_miss():
    bodies = {
        "early_return": "if (i >= n - 3) return;\nSYNC; /*barrier*/ z[i] = 1;",
        "first_returns": "if (l == 0) return;\nSYNC; /*barrier*/ z[i] = 1;",
        "in_a_branch": "if (l < 32) {\nz[i] = 1; SYNC; /*barrier*/ ++z[i];\n}",
        "uneven_loop": "for (int k = l; k < 100; k += 64) {\n++z[i]; SYNC; /*barrier*/\n}",
        "right": "if (i < 64) SYNC;\nif (l > 3) return;\nz[i] = 1;",
    }
    expect_marked_findings(bodies, "barrier that not all work-items reach: work-item")


def test_a_reduction_that_only_some_work_groups_make():
    reduce = """t[l] = x[i]; SYNC;
      for (int active = get_local_size(0); active > 1;) {
        active /= 2;
        if (l < active) t[l] += t[l + active];
        SYNC;
      }
      const int sum = t[0];
      if (l == 0) { z[i] = sum; if (sum > 0) z[i + 1] = n / sum; else z[i + 2] = n; }"""
    forms = {
        "inside_if": "if (get_group_id(0) < n) { REDUCE }",
        "after_return": "if (get_group_id(0) >= n) return; REDUCE",
        "in_a_switch": "switch (n) { case 128: { REDUCE } }",
        "two_returns": "if (get_group_id(0) >= n) return; SYNC; if (l > 7) return; z[i + 56] = 1;",
        "as_a_value": "y[i] += ({ SYNC; 0; });",
    }
    expect_marked_findings(
        {name: "local int t[64];" + form.replace("REDUCE", reduce) for name, form in forms.items()}
    )


def test_a_branch_that_the_driver_miscompiles_is_no_finding(pocl):
    body = "if (get_group_id(0) < n) { SYNC; if (l > 7) return; z[i + 56] = 1; }"
    result = sanitized(write_case({"k": body}))
    assert found(result) == set(), result.output
    report = result.reports["k"]
    assert report["launches"] == 1 or report["not_sanitized"]


def test_images():
    start = "constant sampler_t none = CLK_ADDRESS_NONE, edge = CLK_ADDRESS_CLAMP_TO_EDGE;"
    start += "int left(sampler_t s, image2d_t in) { return read_imagei(in, s, (int2)(-1, 0)).x; }"
    body = """z[i] = left(edge, in) + read_imagei(in, edge, (int2)(-1, i)).x
        + read_imagei(in, none, (int2)(7, 3)).x;
      z[i] = read_imagei(in, none, (int2)(8, 0)).x; /*stray*/
      z[i] = read_imagei(in, given, (float2)(-0.5f, 0)).x; /*stray*/
      z[i] = read_imagei(in, (int2)(0, 4)).x; /*stray*/
      write_imagei(out, (int2)(i, 0), 0); /*stray*/"""
    expect_marked_findings(
        {"pixels": body},
        r"reads pixel \(8, 0\) of in, which has 8 x 4 pixels",
        start=start,
        parameters=", read_only image2d_t in, write_only image2d_t out, sampler_t given",
        arguments=', "in", "out", { sampler = { addressing = "none" } }',
        data='in = { type = "int4", image = [8, 4] }\n'
        'out = { type = "int4", image = [8, 4], role = "scratch" }',
    )


def test_generic_pointers():
    expect_marked_findings(
        {"k": "int own[2] = {1, 2}; z[i] = at(own, l % 2) + at(own, l);"},
        start="int at(const int* p, int index) { return p[index]; } /*stray*/",
        top=options_for_program_scope_variables(),  # Those versions have generic pointers too.
    )


def test_opencl_c_1_1():
    expect_marked_findings({"old": "z[i] = x[i + 1]; /*stray*/"}, top='options = "-cl-std=CL1.1"')


def test_one_buffer_as_two_arguments():
    expect_marked_findings(
        {"aliased": "z[i] = 1 + l;\ny[i] += 0 * again[n - 1 - i]; /*race*/"},
        parameters=", global const int* again",
        arguments=', "z"',
    )


def test_a_line_in_a_header_with_the_drivers_own_macros():
    Path("inc").mkdir()
    Path("inc/größe.h").write_text(
        "#if __OPENCL_VERSION__ >= 120 && defined cl_khr_byte_addressable_store && STEP == 2\n"
        "int next(global const int* p, int at) {\n  return p[at + STEP]; /*stray*/\n}\n#endif\n"
    )
    case = write_case(
        {"k": "z[i] = next(x, i);"}, start='#include "größe.h"', top='options = "-I inc -D STEP=2"'
    )
    result = sanitized(case)
    assert found(result) == marks("inc/größe.h"), result.output
    assert "\n    return p[at + STEP];" in result.stdout

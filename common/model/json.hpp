#pragma once

// The model as JSON, for the messages between processes. A missing key keeps its default, so that
// programs of different releases understand each other.

#include <nlohmann/json.hpp>
#include <string>

#include "model/result.hpp"

namespace clgauge {

/// Keeps its keys in the order in which they were added, as people expect of a result file.
using json = nlohmann::ordered_json;

/// Drivers' messages and users' paths are not always valid UTF-8; bad bytes become U+FFFD.
std::string json_text(const json& value, int indent = -1);

}  // namespace clgauge

/// Declares the conversions of a struct to and from JSON.
#define CLGAUGE_DECLARE_JSON(type)            \
  void to_json(json& out, const type& value); \
  void from_json(const json& in, type& value)  // NOLINT(bugprone-macro-parentheses)

#define CLGAUGE_WRITE_MEMBER(member) out[#member] = value.member;
#define CLGAUGE_READ_MEMBER(member) \
  if (const auto found = in.find(#member); found != in.end()) found->get_to(value.member);

/// Defines them, with a key for each of the listed members.
#define CLGAUGE_DEFINE_JSON(type, ...)                                                \
  void to_json(json& out, const type& value) {                                        \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CLGAUGE_WRITE_MEMBER, __VA_ARGS__))      \
  }                                                                                   \
  void from_json(const json& in, type& value) { /* NOLINT(bugprone-macro-parenth*) */ \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CLGAUGE_READ_MEMBER, __VA_ARGS__))       \
  }

namespace clgauge::model {

// A name that this release does not know reads as the first of its list.
NLOHMANN_JSON_SERIALIZE_ENUM(role, {{role::peer, "peer"},
                                    {role::baseline, "baseline"},
                                    {role::featured, "featured"},
                                    {role::context, "context"}})
NLOHMANN_JSON_SERIALIZE_ENUM(status, {{status::device_error, "device_error"},
                                      {status::verified, "verified"},
                                      {status::wrong, "wrong"},
                                      {status::crashed, "crashed"},
                                      {status::hung, "hung"},
                                      {status::left_out, "left_out"},
                                      {status::not_run, "not_run"}})

CLGAUGE_DECLARE_JSON(axis_value);
CLGAUGE_DECLARE_JSON(row_description);
CLGAUGE_DECLARE_JSON(sample);

// Result files hold these as well. What is unknown has no key.
CLGAUGE_DECLARE_JSON(array_info);
CLGAUGE_DECLARE_JSON(finding);
CLGAUGE_DECLARE_JSON(sanitizer_report);
CLGAUGE_DECLARE_JSON(kernel_info);
CLGAUGE_DECLARE_JSON(peaks);
CLGAUGE_DECLARE_JSON(wrong_output);

}  // namespace clgauge::model

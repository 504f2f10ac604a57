#include "support/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/spirit/home/x3.hpp>
#include <cmath>

namespace clgauge {

struct expression::node {
  // clang-format off
  enum class kind {
    constant, name, negate, logical_not, choose, logical_or, logical_and, bit_or, bit_and, equal,
    unequal, less, more, at_most, at_least, shift_left, shift_right, add, subtract, multiply,
    divide, remainder, min, max
  };
  // clang-format on

  kind what;
  std::array<std::size_t, 3> operands{};  ///< Indices of other nodes.
  number value{};                         ///< Of a constant.
  std::size_t name = 0;                   ///< An index into `names()`.
  std::size_t position = 0;               ///< Of a name in the text.
};

namespace {

using node = expression::node;
using kind = node::kind;

namespace grammar {

namespace x3 = boost::spirit::x3;

/// What the grammar's actions fill. Operands wait in `pending` until their operator is complete.
struct tree {
  const char* start;
  std::vector<node> nodes{};
  std::vector<std::string> names{};
  std::vector<std::size_t> pending{};

  void add(node added, std::size_t operands = 0) {
    for (; operands > 0; pending.pop_back()) added.operands.at(--operands) = pending.back();
    pending.push_back(nodes.size());
    nodes.push_back(added);
  }
};

const auto add_constant = [](auto& context) {
  x3::get<tree>(context).add({.what = kind::constant, .value = x3::_attr(context)});
};

const auto add_name = [](auto& context) {
  tree& built = x3::get<tree>(context);
  const auto word = x3::_attr(context);
  const std::string name(word.begin(), word.end());
  const auto index = std::ranges::find(built.names, name) - built.names.begin();
  if (index == std::ssize(built.names)) built.names.push_back(name);
  built.add({.what = kind::name,
             .name = static_cast<std::size_t>(index),
             .position = static_cast<std::size_t>(word.begin() - built.start)});
};

const auto add_unary = [](auto& context) { x3::get<tree>(context).add({x3::_attr(context)}, 1); };
const auto add_binary = [](auto& context) { x3::get<tree>(context).add({x3::_attr(context)}, 2); };
const auto add_choice = [](auto& context) { x3::get<tree>(context).add({kind::choose}, 3); };

using operators = x3::symbols<kind>;

/// One level of precedence, whose operators associate to the left.
template <class Operand>
auto chain(Operand operand, const operators& between) {
  return operand >> *(between > operand)[add_binary];
}

const x3::rule<struct choice_id> choice;
const x3::rule<struct either_id> either;
const x3::rule<struct both_id> both;
const x3::rule<struct bit_or_id> bit_or;
const x3::rule<struct bit_and_id> bit_and;
const x3::rule<struct equality_id> equality;
const x3::rule<struct order_id> order;
const x3::rule<struct shift_id> shift;
const x3::rule<struct sum_id> sum;
const x3::rule<struct product_id> product;
const x3::rule<struct factor_id> factor;

// NOLINTBEGIN(bugprone-chained-comparison): to Spirit, `a > b` means that b must follow a.
const auto choice_def = either >> -('?' > choice > ':' > choice)[add_choice];
const auto either_def = chain(both, {{"||", kind::logical_or}});
const auto both_def = chain(bit_or, {{"&&", kind::logical_and}});
const auto bit_or_def = bit_and >>
                        *(!x3::lit("||") >> (operators{{"|", kind::bit_or}} > bit_and)[add_binary]);
const auto bit_and_def = equality >> *(!x3::lit("&&") >>
                                       (operators{{"&", kind::bit_and}} > equality)[add_binary]);
const auto equality_def = chain(order, {{"==", kind::equal}, {"!=", kind::unequal}});
// `1 < n < 5` is refused, since in C it is always true.
const operators comparison{
    {"<", kind::less}, {">", kind::more}, {"<=", kind::at_most}, {">=", kind::at_least}};
const auto order_def = shift >> -(comparison > shift)[add_binary];
const auto shift_def = chain(sum, {{"<<", kind::shift_left}, {">>", kind::shift_right}});
const auto sum_def = chain(product, {{"+", kind::add}, {"-", kind::subtract}});
const auto product_def =
    chain(factor, {{"*", kind::multiply}, {"/", kind::divide}, {"%", kind::remainder}});

const operators prefix{{"-", kind::negate}, {"!", kind::logical_not}};
const operators function{{"min", kind::min}, {"max", kind::max}};
const auto word = x3::raw[x3::lexeme[x3::char_("a-zA-Z_") >> *x3::char_("a-zA-Z0-9_.")]];
const x3::real_parser<double, x3::strict_ureal_policies<double>> real;
const x3::uint_parser<std::int64_t> whole;
const x3::uint_parser<std::int64_t, 16> hexadecimal;

// Names come before numbers, or `info` would start with the real number `inf`.
const auto factor_def = (prefix > factor)[add_unary] | ('(' > choice > ')') |
                        (function >> x3::omit['(' > choice > ',' > choice > ')'])[add_binary] |
                        word[add_name] | x3::lexeme["0x" > hexadecimal[add_constant]] |
                        x3::lexeme[real[add_constant] >> -x3::lit('f')] | whole[add_constant];
// NOLINTEND(bugprone-chained-comparison)

BOOST_SPIRIT_DEFINE(choice, either, both, bit_or, bit_and, equality, order, shift, sum, product,
                    factor)

tree parse(const std::string& text) {
  // The parser recurses, so these keep it within the stack.
  if (text.size() > 2000 || std::ranges::count(text, '(') > 200) {
    throw expression_error("an expression may have 2000 characters and 200 pairs of parentheses");
  }
  // The library's tests of characters assert that.
  if (std::ranges::any_of(text, [](unsigned char each) { return each > 127; })) {
    throw expression_error(fmt::format("the expression '{}' has a character outside ASCII", text));
  }
  tree built{text.data()};
  const char* next = text.data();
  const char* const end = next + text.size();
  try {
    const bool is_read =
        x3::phrase_parse(next, end, x3::with<tree>(built)[choice], x3::standard::space);
    if (is_read && next == end) return built;
  } catch (const x3::expectation_failure<const char*>& failure) {
    next = failure.where();
  }
  throw expression_error(next == end ? fmt::format("the expression '{}' ends too early", text)
                                     : fmt::format("cannot read the expression '{}' at '{}'", text,
                                                   std::string(next, end)));
}

}  // namespace grammar

/// Errors that do not yet name the expression.
struct arithmetic_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::int64_t calculate(kind what, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool overflows = false;
  if (what == kind::add) {
    overflows = __builtin_add_overflow(left, right, &result);
  } else if (what == kind::subtract) {
    overflows = __builtin_sub_overflow(left, right, &result);
  } else if (what == kind::multiply) {
    overflows = __builtin_mul_overflow(left, right, &result);
  } else if (what == kind::divide || what == kind::remainder) {
    if (right == 0) throw arithmetic_error("divides by zero");
    overflows = left == INT64_MIN && right == -1;
    if (!overflows) result = what == kind::divide ? left / right : left % right;
  } else if (what == kind::bit_and || what == kind::bit_or) {
    result = what == kind::bit_and ? left & right : left | right;
  } else if (right < 0 || right > 62) {
    throw arithmetic_error("shifts by less than 0 or more than 62 bits");
  } else if (what == kind::shift_left) {
    overflows = __builtin_mul_overflow(left, std::int64_t{1} << right, &result);
  } else {
    result = left >> right;
  }
  if (overflows) throw arithmetic_error("overflows 64 bits");
  return result;
}

double calculate(kind what, double left, double right) {
  if (what != kind::add && what != kind::subtract && what != kind::multiply &&
      what != kind::divide) {
    throw arithmetic_error("uses % or an operator of bits on a number that is not whole");
  }
  if (what == kind::divide && right == 0) throw arithmetic_error("divides by zero");
  const double result = what == kind::add        ? left + right
                        : what == kind::subtract ? left - right
                        : what == kind::multiply ? left * right
                                                 : left / right;
  if (!std::isfinite(result)) throw arithmetic_error("overflows");
  return result;
}

number truth(bool holds) { return std::int64_t{holds ? 1 : 0}; }

template <class Number>
number combine(kind what, Number left, Number right) {
  // clang-format off
  switch (what) {
    case kind::equal:    return truth(left == right);
    case kind::unequal:  return truth(left != right);
    case kind::less:     return truth(left < right);
    case kind::more:     return truth(left > right);
    case kind::at_most:  return truth(left <= right);
    case kind::at_least: return truth(left >= right);
    case kind::min:      return std::min(left, right);
    case kind::max:      return std::max(left, right);
    default:             return calculate(what, left, right);
  }
  // clang-format on
}

number combine(kind what, number left, number right) {
  const auto* whole_left = std::get_if<std::int64_t>(&left);
  const auto* whole_right = std::get_if<std::int64_t>(&right);
  return whole_left != nullptr && whole_right != nullptr
             ? combine(what, *whole_left, *whole_right)
             : combine(what, as_real(left), as_real(right));
}

// NOLINTBEGIN(misc-no-recursion): the length of the text bounds the depth.
number value_of_node(const std::vector<node>& nodes, std::size_t index,
                     std::span<const std::int64_t> values) {
  const node& own = nodes[index];
  const auto operand = [&](std::size_t which) {
    return value_of_node(nodes, own.operands[which], values);
  };
  const auto holds = [&](std::size_t which) { return as_real(operand(which)) != 0; };
  // clang-format off
  switch (own.what) {
    case kind::constant:    return own.value;
    case kind::name:        return values[own.name];
    case kind::negate:      return combine(kind::subtract, number{}, operand(0));
    case kind::logical_not: return truth(!holds(0));
    case kind::logical_and: return truth(holds(0) && holds(1));
    case kind::logical_or:  return truth(holds(0) || holds(1));
    case kind::choose:      return operand(holds(0) ? 1 : 2);
    default:                return combine(own.what, operand(0), operand(1));
  }
  // clang-format on
}
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string text_of(number value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  const std::string digits = fmt::format("{}", as_real(value));
  return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
}

expression::expression(std::string text) : text_(std::move(text)) {
  grammar::tree parsed = grammar::parse(text_);
  names_ = std::move(parsed.names);
  nodes_ = std::make_shared<const std::vector<node>>(std::move(parsed.nodes));
}

number expression::evaluate(std::span<const std::int64_t> values) const try {
  return value_of_node(*nodes_, nodes_->size() - 1, values);
} catch (const arithmetic_error& error) {
  std::string given;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    given += fmt::format("{}{} = {}", index == 0 ? " with " : ", ", names_[index], values[index]);
  }
  throw expression_error(fmt::format("'{}' {}{}", text_, error.what(), given));
}

number expression::evaluate(const std::function<std::int64_t(const std::string&)>& value_of) const {
  std::vector<std::int64_t> values(names_.size());
  std::ranges::transform(names_, values.begin(), value_of);
  return evaluate(values);
}

expression expression::with(const std::map<std::string, expression>& definitions) const {
  std::string replaced;
  std::size_t copied = 0;
  for (const node& each : *nodes_) {
    if (each.what != kind::name) continue;
    const auto definition = definitions.find(names_[each.name]);
    if (definition == definitions.end()) continue;
    replaced +=
        text_.substr(copied, each.position - copied) + "(" + definition->second.text() + ")";
    copied = each.position + definition->first.size();
  }
  return copied == 0 ? *this : expression(replaced + text_.substr(copied));
}

}  // namespace clgauge

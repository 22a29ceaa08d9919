// Whether a follow-up question is asked. The server has parsed its `when` into tests of the earlier answers.

import { UNDECIDED } from "./dom.js";

const number = (typed) => Number(String(typed).replace(",", ".").replace("−", "-"));

const RELATIONS = {
  in: (label, labels) => labels.includes(label),
  has: (tags, tag) => tags.includes(tag),
  lacks: (tags, tag) => !tags.includes(tag),
  "==": (typed, operand) => number(typed) === operand,
  "!=": (typed, operand) => number(typed) !== operand,
  "<": (typed, operand) => number(typed) < operand,
  "<=": (typed, operand) => number(typed) <= operand,
  ">": (typed, operand) => number(typed) > operand,
  ">=": (typed, operand) => number(typed) >= operand,
};

// No test holds of a question that is skipped, undecided or not yet answered.
export function holds(condition, values) {
  if (condition.parts) return condition.parts[condition.every ? "every" : "some"]((part) => holds(part, values));
  const value = values[condition.field];
  return value !== undefined && value !== UNDECIDED && RELATIONS[condition.relation](value, condition.operand);
}

/** A pattern for a whole path, from alternatives that are separated by white space. */
export function matchAny(alternatives: TemplateStringsArray): RegExp {
  return new RegExp(`^(?:${choices(alternatives)})$`);
}

/** Like `oneOf`, for the last names of a path: `b.c` also matches `a.b.c`. */
export function endingIn(alternatives: TemplateStringsArray): RegExp {
  return new RegExp(`(?:^|\\.)(?:${choices(alternatives)})$`);
}

/** In a table `.` and `()` mean themselves, and `(a|b)` is a choice. */
function choices({ raw }: TemplateStringsArray): string {
  return raw.join('').trim().replaceAll('.', '\\.').replaceAll('()', '\\(\\)').replace(/\s+/g, '|');
}

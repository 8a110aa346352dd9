import { endingIn, matchAny } from './patterns.js';

/** Calls that declare a test or a group of them, whether it runs or not. */
export const DECLARES = matchAny`[xf]?(it|test|describe|context|suite|specify)(.(describe|skip|only|fixme|each(())?|concurrent|serial))*`;
export const GROUPS = /describe|context|suite/;
export const SKIPS = /^x|\.(?:skip|fixme)\b/;
export const FOCUSES = /^f|\.only\b/;

/** Decorators and calls that skip the test that they are in, whatever the platform. */
export const SKIP_MARKS = matchAny`(pytest.mark|pytest|unittest|this|t).skip this.skipTest`;

/** The start of an assertion, or a helper that is named like one. */
export const ASSERTS =
  /(?:^|\.)_?(?:expect|assert|verify|check)\w*$|^expect\.(?:poll|soft|element)$|^assert\.|^t\.(?!test|end|plan|skip)\w+$|\.(?:raises|warns|should)\b/;

/** Assertions that nearly any value passes. */
export const VAGUE = endingIn`toBeDefined toBeTruthy not.toBe(Null|Undefined) assert(True|IsNotNone) ok truthy exists?`;
/** Assertions that one value passes. */
export const EXACT = endingIn`toBe to(Strict)?Equal toHaveLength toMatchObject assert\w*Equals? (deep|strict|deepStrict)?[eE]qual eql is`;

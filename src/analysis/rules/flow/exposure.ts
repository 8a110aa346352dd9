import { type Code, getDecorators, enclosing, getLabel, toDottedPath } from '../code/code.js';
import type { Program } from '../code/program.js';
import { EXPOSURE, type Exposure, ROUTE_DECORATORS, SOURCES } from '../tables/sources.js';

/** How exposed a name, a member or a call is, if it is a source or a part of one. */
export function sourceExposure(code: Code, program: Program): Exposure | undefined {
  const path = code.kind === 'name' ? code.name : program.qualified(code);
  const names = path.split('.');
  const prefixes =
    code.kind === 'call' ? [path] : names.map((_, index) => names.slice(0, index + 1).join('.'));
  return SOURCES.find((source) => prefixes.some((prefix) => source.path.test(prefix)))?.exposure;
}

/** Who, apart from this file, fills a parameter. */
export function parameterExposure(parameter: Code, fn: Code, program: Program): Exposure | undefined {
  const decorators = [...getDecorators(fn), ...getDecorators(parameter)];
  if (decorators.some(({ parts: [callee] }) => ROUTE_DECORATORS.test(toDottedPath(callee))))
    return EXPOSURE.remote;
  return isExported(fn, program) ? EXPOSURE.caller : undefined;
}

function isExported(fn: Code, program: Program): boolean {
  const { parent } = fn;
  if (!parent || /^[_#](?!_init__)/.test(getLabel(fn))) return false;
  if (parent.kind !== 'declare') return isHandedOut(fn);
  if (program.language === 'python') return !enclosing(parent, 'function');
  const mentions = program.variables.of(parent)?.mentions ?? [];
  return isHandedOut(parent) || mentions.some(isHandedOut);
}

/** It is exported, returned, or made a member of something. */
function isHandedOut(code: Code): boolean {
  const { parent } = code;
  if (parent?.kind === 'assign') return parent.parts[0]?.kind === 'member' && parent.parts[1] === code;
  if (parent?.kind === 'pair') return parent.parent?.name === '' && parent.parent.parent?.kind !== 'call';
  if (parent?.kind === 'group')
    return parent.name === 'export' || (parent.name === '' && isHandedOut(parent));
  return parent?.kind === 'exit' && parent.name === 'return';
}

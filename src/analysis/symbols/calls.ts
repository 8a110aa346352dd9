// Decides which calls reach a definition, from imports and declared types. In doubt, it says no.
import { detectFamily } from '../syntax/languages.js';
import { inOnePackage } from './modules.js';
import { type Names, wordsIn } from './names.js';
import type { Call } from './outline/outline.js';
import type { SourceFile } from './outlines.js';
import type { Target } from './targets.js';

interface Method {
  name: string;
  owner: string;
  home: SourceFile;
}

/** A library's method is unlikely to share a name of this many words. */
const DISTINCTIVE_WORDS = 3;

export function findCalls({ definition, home }: Target, file: SourceFile, names: Names): Call[] {
  if (detectFamily(file.path) !== detectFamily(home.path)) return [];
  if (definition.hidden && file.path !== home.path && !inOnePackage(file.path, home.path)) return [];
  const { name, owner } = definition;
  const spellings = names.listSpellings(owner ?? name, home, file);
  if (!owner) {
    return file.calls.filter((call) =>
      spellings.has(call.receiver === undefined ? call.name : `${call.receiver}.${call.name}`),
    );
  }
  const method = { name, owner, home };
  return file.calls.filter((call) => {
    if (call.name !== name) return false;
    const { receiver, type } = call;
    if (receiver === undefined)
      return detectFamily(file.path) === 'java' && isInScope(method, call, file, names);
    if (spellings.has(type ?? receiver)) return true;
    if (receiver === 'super')
      return spellings.size > 0 && classesAround(call, file).some(({ bases }) => bases.includes(owner));
    if (!type) return isLikely(method, receiver, file, names);
    const typeName = type.replace(/.*\./, '');
    return isSupertype(typeName, method, names) || inherits(typeName, method, file, names);
  });
}

/** Java needs no receiver for a method of its own class, an inherited one, or a static import. */
function isInScope(method: Method, call: Call, file: SourceFile, names: Names): boolean {
  const { name, owner, home } = method;
  const classes = classesAround(call, file).map((definition) => definition.name);
  const declaring = classes.findLast((type) => declares(type, name, names));
  if (declaring) return declaring === owner && file.path === home.path;
  return (
    classes.some((type) => inherits(type, method, file, names)) ||
    file.imports.some(
      ({ local, module }) =>
        [name, '*'].includes(local) &&
        module.endsWith(`/${owner}`) &&
        names.findRoute(file, module, owner, home),
    )
  );
}

/** A call through an interface or a base class can land in the method. */
function isSupertype(type: string, { name, owner, home }: Method, names: Names): boolean {
  return (
    home.definitions.some((definition) => definition.name === owner && definition.bases.includes(type)) &&
    declares(type, name, names)
  );
}

function inherits(type: string, { name, owner, home }: Method, file: SourceFile, names: Names): boolean {
  const isHeir = ({ definition, home: heirs }: Target): boolean =>
    definition.bases.includes(owner) &&
    names.listSpellings(type, heirs, file).size > 0 &&
    names.listSpellings(owner, home, heirs).size > 0;
  return !declares(type, name, names) && names.findDefinitions(type).some(isHeir);
}

/** With no type to go by, the method must have no rival, and its name or the receiver's must be telling. */
function isLikely({ name, owner, home }: Method, receiver: string, file: SourceFile, names: Names): boolean {
  const hasRival = names
    .findDefinitions(name)
    .some(
      ({ definition, home: other }) =>
        definition.kind === 'function' &&
        definition.owner &&
        (definition.owner !== owner || other.path !== home.path),
    );
  if (hasRival) return false;
  if (
    receiver
      .replace(/.*\.|_/g, '')
      .toLowerCase()
      .endsWith(owner.toLowerCase())
  )
    return true;
  return (
    wordsIn(name) >= DISTINCTIVE_WORDS && !file.imports.some(({ local }) => local === receiver.split('.')[0])
  );
}

function declares(type: string, method: string, names: Names): boolean {
  return names.findDefinitions(method).some(({ definition }) => definition.owner === type);
}

function classesAround(call: Call, file: SourceFile): SourceFile['definitions'] {
  return file.definitions.filter(
    ({ kind, line, lastLine }) => kind === 'class' && line <= call.line && call.line <= lastLine,
  );
}

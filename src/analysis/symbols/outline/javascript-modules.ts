import type { Node } from 'web-tree-sitter';
import type { OutlineBuilder } from './builder.js';
import { readOpening } from './type-hints.js';

export function readImport(node: Node, builder: OutlineBuilder): void {
  const module = readModuleName(node);
  const clause = node.namedChildren.find(({ type }) => type === 'import_clause');
  for (const part of clause?.namedChildren ?? []) {
    if (part.type === 'identifier') builder.import(part.text, 'default', module);
    else if (part.type === 'namespace_import') builder.import(part.lastChild?.text ?? '', '*', module);
    else for (const [name, alias] of specifiersIn(part)) builder.import(alias, name, module);
  }
}

export function readExport(node: Node, builder: OutlineBuilder): void {
  const module = readModuleName(node);
  const clause = node.namedChildren.find(({ type }) => type === 'export_clause');
  for (const [name, alias] of specifiersIn(clause)) {
    if (module) builder.import(alias, name, module);
    else builder.export(name);
    if (alias === 'default') builder.defaultExport = name;
  }

  const subject = node.childForFieldName('declaration') ?? node.childForFieldName('value');
  const names = subject ? exportedNames(subject) : [];
  for (const name of names) builder.export(name);
  if (node.children.some(({ type }) => type === 'default')) builder.defaultExport = names[0];
}

/** Reads `const name = require(…)` and `const { name } = await import(…)`; false for any other value. */
export function readRequire(pattern: Node, value: Node | null, builder: OutlineBuilder): boolean {
  const [, module, member] =
    /^(?:require|await import)\(\s*['"]([^'"]+)['"]\s*\)(?:\.([\w$]+))?$/.exec(readOpening(value)) ?? [];
  if (!module) return false;
  if (pattern.type === 'identifier') builder.import(pattern.text, member ?? '*', module);
  for (const part of pattern.namedChildren) {
    const name = part.childForFieldName('key') ?? part;
    builder.import((part.childForFieldName('value') ?? name).text, name.text, module);
  }
  return true;
}

function exportedNames(subject: Node): string[] {
  if (subject.type === 'identifier') return [subject.text];
  // `export default memo(Button)` and `export default { open, close }`
  const held = subject.type === 'object' ? subject : subject.childForFieldName('arguments');
  if (held)
    return held.namedChildren.filter(({ type }) => type.endsWith('identifier')).map(({ text }) => text);
  const declarations = /^(?:lexical|variable)_declaration$/.test(subject.type)
    ? subject.namedChildren
    : [subject];
  return declarations.flatMap((declaration) => declaration.childForFieldName('name')?.text ?? []);
}

function specifiersIn(list: Node | undefined): [name: string, alias: string][] {
  return (list?.namedChildren ?? []).flatMap((specifier): [string, string][] => {
    const name = specifier.childForFieldName('name')?.text;
    return name ? [[name, specifier.childForFieldName('alias')?.text ?? name]] : [];
  });
}

function readModuleName(statement: Node): string {
  return statement.childForFieldName('source')?.text.slice(1, -1) ?? '';
}

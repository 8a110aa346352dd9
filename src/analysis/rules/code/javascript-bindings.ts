import type { Node } from 'web-tree-sitter';
import type { Code } from './code.js';
import { getChildren, fieldText, type Lowering, make, nameHolder } from './lowering.js';

/** Spells a destructuring pattern out as one declaration for each name. `value` makes a fresh copy each time. */
export function bind(pattern: Node | null, value: () => Code | undefined): Code[] {
  if (!pattern) return [];
  const property = (at: Node, name: string) => (): Code => make('member', at, name, [value()]);
  switch (pattern.type) {
    case 'identifier':
      return [make('declare', pattern, pattern.text, [value()])];
    case 'shorthand_property_identifier_pattern':
      return [make('declare', pattern, pattern.text, [property(pattern, pattern.text)()])];
    case 'pair_pattern':
      return bind(pattern.childForFieldName('value'), property(pattern, fieldText(pattern, 'key')));
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      return bind(pattern.childForFieldName('left'), value);
    case 'required_parameter':
    case 'optional_parameter':
      return bind(pattern.childForFieldName('pattern'), value);
    default:
      return getChildren(pattern).flatMap((child) => bind(child, value));
  }
}

/** Declares the names of a pattern. The value is held under a made-up name, so that it appears only once. */
export function declaration(node: Node, pattern: Node | null, value: Code | undefined): Code {
  if (pattern?.type === 'identifier') return make('declare', node, pattern.text, [value]);
  const holder = nameHolder(node);
  const names = bind(pattern, () => make('name', node, holder));
  return make('group', node, '', [make('declare', node, holder, [value]), ...names]);
}

export function parameter(node: Node, to: Lowering): Code {
  const decorators = getChildren(node).filter((child) => child.type === 'decorator');
  const isScalar = /^:\s*(?:number|boolean|bigint)$/.test(fieldText(node, 'type'));
  return make('parameter', node, node.text.startsWith('...') ? 'rest' : '', [
    ...decorators.map((child) => to.code(child)),
    ...bind(node, () => make(isScalar ? 'constant' : 'argument', node)),
  ]);
}

/** An import is read as the `require` that it stands for. */
export function imports(node: Node, to: Lowering): Code {
  const module = (): Code =>
    make('call', node, '', [make('name', node, 'require'), to.field(node, 'source')]);
  const declare = (clause: Node): Code[] => {
    if (clause.type === 'identifier') return [make('declare', node, clause.text, [module()])];
    if (clause.type !== 'import_specifier') return getChildren(clause).flatMap(declare);
    const name = fieldText(clause, 'name');
    return [
      make('declare', node, fieldText(clause, 'alias') || name, [make('member', node, name, [module()])]),
    ];
  };
  return make('group', node, '', declare(node));
}

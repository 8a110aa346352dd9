import type { Node } from 'web-tree-sitter';
import { type Code, isReference } from './code.js';
import { declaration, imports, parameter } from './javascript-bindings.js';
import {
  getChildren,
  decorator,
  each,
  fieldText,
  type Grammar,
  type Lowering,
  make,
  subscript,
  summands,
  unescaped,
} from './lowering.js';

/** JavaScript, TypeScript and JSX. */
export const JAVASCRIPT: Grammar = {
  ...each(
    'type_annotation type_arguments type_parameters interface_declaration type_alias_declaration jsx_closing_element jsx_text',
    () => undefined,
  ),
  ...each('identifier this', (node) => make('name', node, node.text)),
  ...each('number true false null undefined', (node) => make('constant', node, node.text)),
  string: (node) => make('string', node, unescaped(node.text.slice(1, -1))),
  ...each('string_fragment escape_sequence', (node) => make('string', node, unescaped(node.text))),
  template_string: template,
  regex: (node) => make('regex', node, node.text),
  array: (node, to) => make('group', node, 'array', to.children(node)),
  object: (node, to) => make('object', node, '', to.children(node)),
  pair: (node, to) => make('pair', node, toKey(node, 'key'), [to.field(node, 'value')]),
  shorthand_property_identifier: (node) => make('pair', node, node.text, [make('name', node, node.text)]),
  ...each('jsx_opening_element jsx_self_closing_element', (node, to) =>
    make('object', node, fieldText(node, 'name'), to.children(node)),
  ),
  jsx_attribute: (node, to) =>
    make('pair', node, getChildren(node)[0]?.text, [to.code(getChildren(node)[1])]),

  member_expression: (node, to) =>
    make('member', node, fieldText(node, 'property'), [to.field(node, 'object')]),
  subscript_expression: (node, to) => subscript(node, to.field(node, 'object'), to.field(node, 'index')),
  call_expression: (node, to) =>
    make('call', node, '', [
      to.field(node, 'function') ?? make('name', node, 'import'),
      ...callArguments(node, to),
    ]),
  new_expression: (node, to) =>
    make('call', node, 'new', [to.field(node, 'constructor'), ...callArguments(node, to)]),
  decorator,
  ...each('await_expression yield_expression', (node, to) => make('group', node, 'await', to.children(node))),
  ...each('as_expression satisfies_expression', (node, to) => to.code(getChildren(node)[0])),
  binary_expression: binary,
  // Compilers write `(0, module.name)()` for a call of an import.
  sequence_expression: (node, to) => {
    const parts = to.children(node);
    return parts[0]?.name === '0' && parts.length === 2 ? parts[1] : make('group', node, '', parts);
  },
  ...each('unary_expression update_expression', (node, to) =>
    make('operation', node, fieldText(node, 'operator'), to.children(node)),
  ),

  import_statement: imports,
  export_statement: (node, to) => make('group', node, 'export', to.children(node)),
  variable_declarator: (node, to) =>
    declaration(node, node.childForFieldName('name'), to.field(node, 'value')),
  assignment_expression: (node, to) => {
    const [left, value] = [node.childForFieldName('left'), to.field(node, 'right')];
    return left?.type.endsWith('_pattern')
      ? declaration(node, left, value)
      : make('assign', node, '', [to.code(left), value]);
  },
  augmented_assignment_expression: (node, to) => {
    const value = make(fieldText(node, 'operator') === '+=' ? 'text' : 'group', node, '', to.children(node));
    return make('assign', node, '', [to.field(node, 'left'), value]);
  },

  ...each('function_expression generator_function arrow_function', lambda),
  ...each('function_declaration generator_function_declaration', (node, to) =>
    make('declare', node, fieldText(node, 'name'), [lambda(node, to)]),
  ),
  method_definition: (node, to) => make('pair', node, toKey(node, 'name'), [lambda(node, to)]),
  ...each('field_definition public_field_definition', (node, to) =>
    make('pair', node, toKey(node, 'name') || toKey(node, 'property'), [to.field(node, 'value')]),
  ),

  statement_block: (node, to) => to.block(node),
  ...each('program class_body switch_default', (node, to) => make('block', node, '', to.children(node))),
  switch_case: switchCase,
  ...each('if_statement ternary_expression', (node, to) =>
    make('branch', node, '', [
      to.field(node, 'condition'),
      to.field(node, 'consequence') ?? make('block', node),
      to.field(node, 'alternative'),
    ]),
  ),
  ...each('for_statement while_statement do_statement', (node, to) =>
    make('loop', node, '', to.children(node)),
  ),
  for_in_statement: (node, to) => {
    const left = node.childForFieldName('left');
    const element = make('group', node, 'element', [to.field(node, 'right')]);
    return make('loop', node, '', [declaration(left ?? node, left, element), to.field(node, 'body')]);
  },
  return_statement: (node, to) => make('exit', node, 'return', to.children(node)),
  throw_statement: (node, to) => make('exit', node, 'throw', to.children(node)),
  ...each('break_statement continue_statement', (node) => make('exit', node, 'jump')),
};

function toKey(node: Node, field: string): string {
  return fieldText(node, field).replace(/^['"]|['"]$/g, '');
}

/** `case a:` is `if (value === a)`. */
function switchCase(node: Node, to: Lowering): Code {
  const [label, ...statements] = to.children(node);
  const value = to.code(node.parent?.parent?.childForFieldName('value'));
  const test = make('operation', getChildren(node)[0] ?? node, '===', [
    value && isReference(value) ? value : undefined,
    label,
  ]);
  return make('branch', node, '', [test, make('block', node, '', statements)]);
}

function template(node: Node, to: Lowering): Code {
  const parts = to.children(node);
  return parts.every((part) => part.kind === 'string')
    ? make('string', node, parts.map((part) => part.name).join(''))
    : make('text', node, '', parts);
}

/** A tagged template hands its values to the tag, so it is a call with an object and not a text. */
function callArguments(node: Node, to: Lowering): Code[] {
  const list = node.childForFieldName('arguments');
  const values = to.children(list);
  return list?.type === 'template_string' ? [make('object', list, 'tagged', values)] : values;
}

function binary(node: Node, to: Lowering): Code {
  const operator = fieldText(node, 'operator');
  if (operator === '+') return make('text', node, '', summands(node, to));
  const operands = [to.field(node, 'left'), to.field(node, 'right')];
  if (operator === '&&') return make('branch', node, '', operands);
  return operator === '||' || operator === '??'
    ? make('group', node, '', operands)
    : make('operation', node, operator, operands);
}

function lambda(node: Node, to: Lowering): Code {
  const only = node.childForFieldName('parameter');
  const parameters = only ? [only] : getChildren(node.childForFieldName('parameters'));
  const body = node.childForFieldName('body');
  const code = to.code(body);
  return make('function', node, fieldText(node, 'name'), [
    ...getDecorators(node).map((child) => to.code(child)),
    ...parameters.map((child) => parameter(child, to)),
    !body || code?.kind === 'block' ? code : make('exit', body, 'return', [code]),
  ]);
}

/** A method's decorators are its children in the JavaScript grammar, and its elder siblings in TypeScript's. */
function getDecorators(node: Node): Node[] {
  if (node.type !== 'method_definition') return [];
  const decorators = getChildren(node).filter((child) => child.type === 'decorator');
  for (
    let elder = node.previousNamedSibling;
    elder?.type === 'decorator';
    elder = elder.previousNamedSibling
  ) {
    decorators.push(elder);
  }
  return decorators;
}

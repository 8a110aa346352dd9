import type { Node } from 'web-tree-sitter';
import type { Grammar, OutlineBuilder } from './builder.js';
import { readExport, readImport, readRequire } from './javascript-modules.js';
import { namedClasses, readOpening, readTypePath } from './type-hints.js';

const FUNCTIONS = ['arrow_function', 'function_expression', 'generator_function'];

/** JavaScript, TypeScript and their JSX. */
export const JAVASCRIPT: Grammar = {
  import_statement: readImport,
  export_statement: readExport,
  function_declaration: readFunction,
  generator_function_declaration: readFunction,
  arrow_function: readLambda,
  function_expression: readLambda,
  generator_function: readLambda,
  class_declaration: readClass,
  abstract_class_declaration: readClass,
  interface_declaration: readClass,
  class: (node, builder) => (node.isNamed ? readClass(node, builder) : undefined),
  method_definition(node, builder) {
    builder.define(node, node.childForFieldName('name'), 'function', { hidden: isPrivate(node) });
    readParameters(node, builder);
  },
  method_signature: readSignature,
  abstract_method_signature: readSignature,
  field_definition: readField,
  public_field_definition: readField,
  property_signature: readField,
  pair(node, builder) {
    if (isFunction(node.childForFieldName('value'))) {
      builder.define(node, node.childForFieldName('key'), 'function');
    }
  },
  variable_declarator: readVariable,
  assignment_expression: readAssignment,
  call_expression(node, builder) {
    readCallee(node.childForFieldName('function'), builder);
    builder.pass(node.childForFieldName('arguments'));
  },
  new_expression: (node, builder) => readCallee(node.childForFieldName('constructor'), builder),
  jsx_opening_element: readElement,
  jsx_self_closing_element: readElement,
};

function readFunction(node: Node, builder: OutlineBuilder): void {
  builder.define(node, node.childForFieldName('name'), 'function');
  readParameters(node, builder);
}

function readLambda(node: Node, builder: OutlineBuilder): void {
  builder.enter(node);
  builder.declare(node.childForFieldName('parameter'));
  readParameters(node, builder);
}

function readSignature(node: Node, builder: OutlineBuilder): void {
  builder.define(node, node.childForFieldName('name'), 'signature');
}

function readParameters(node: Node, builder: OutlineBuilder): void {
  for (const parameter of node.childForFieldName('parameters')?.namedChildren ?? []) {
    const pattern =
      parameter.childForFieldName('pattern') ?? parameter.childForFieldName('left') ?? parameter;
    declarePattern(pattern, builder, parameter.childForFieldName('type'));
  }
}

function declarePattern(
  pattern: Node,
  builder: OutlineBuilder,
  type: Node | null,
  value?: Node | null,
): void {
  if (pattern.type === 'identifier') return builder.declare(pattern, type, value);
  for (const name of pattern.namedChildren) builder.declare(name);
}

function readClass(node: Node, builder: OutlineBuilder): void {
  const heritage = node.namedChildren.find(({ type }) =>
    /^(?:class_heritage|extends_type_clause)$/.test(type),
  );
  builder.define(node, node.childForFieldName('name'), 'class', { bases: namedClasses(heritage) });
}

function readField(node: Node, builder: OutlineBuilder): void {
  const name = node.childForFieldName('name') ?? node.childForFieldName('property');
  const value = node.childForFieldName('value');
  if (isFunction(value)) builder.define(node, name, 'function', { hidden: isPrivate(node) });
  else builder.declare(name, node.childForFieldName('type'), value);
}

function readVariable(node: Node, builder: OutlineBuilder): void {
  const name = node.childForFieldName('name');
  const value = node.childForFieldName('value');
  if (!name || readRequire(name, value, builder)) return;
  const kind = builder.atTopLevel && name.type === 'identifier' ? kindOfValue(value) : undefined;
  if (kind) builder.define(node, name, kind);
  else declarePattern(name, builder, node.childForFieldName('type'), value);
}

/** A wrapped function, such as `memo(() => …)`, is a function, and an object with methods is a class. */
function kindOfValue(value: Node | null): 'function' | 'class' | undefined {
  if (isFunction(value) || isFunction(value?.childForFieldName('arguments')?.firstNamedChild))
    return 'function';
  const members = value?.type === 'object' ? value.namedChildren : [];
  const isMethod = (member: Node): boolean =>
    member.type === 'method_definition' || isFunction(member.childForFieldName('value'));
  return members.some(isMethod) ? 'class' : undefined;
}

function readAssignment(node: Node, builder: OutlineBuilder): void {
  const left = node.childForFieldName('left');
  const right = node.childForFieldName('right');
  const path = readTypePath(left) ?? '';
  const member = /^(?:(?:module\.)?exports|([\w$]+)\.prototype)\.[\w$]+$/.exec(path);
  if (path === 'module.exports') {
    builder.defaultExport = readTypePath(right?.childForFieldName('name') ?? right);
    if (right?.type === 'function_expression')
      builder.define(node, right.childForFieldName('name'), 'function');
  } else if (member && isFunction(right)) {
    builder.define(node, left?.childForFieldName('property') ?? null, 'function', { owner: member[1] });
  } else if (path.startsWith('this.')) builder.declare(left, null, right);
}

function readCallee(callee: Node | null, builder: OutlineBuilder): void {
  // The TypeScript grammar reads `await f<T>()` as `(await f)<T>()`.
  const inner = callee?.type === 'await_expression' ? callee.firstNamedChild : callee;
  if (inner?.type === 'identifier') builder.call(inner);
  else if (inner?.type === 'member_expression') {
    builder.call(inner.childForFieldName('property'), inner.childForFieldName('object'));
  }
}

function readElement(node: Node, builder: OutlineBuilder): void {
  const name = node.childForFieldName('name');
  if (/^[A-Z]|\./.test(readOpening(name))) readCallee(name, builder);
}

function isFunction(node: Node | null | undefined): boolean {
  return !!node && FUNCTIONS.includes(node.type);
}

function isPrivate(member: Node): boolean {
  return /^(?:private\s|(?:static |async )*#)/.test(readOpening(member));
}

import type { Node } from 'web-tree-sitter';
import type { Grammar, OutlineBuilder } from './builder.js';
import type { Definition } from './outline.js';
import { annotatedType, readOpening } from './type-hints.js';

export const GO: Grammar = {
  import_spec(node, builder) {
    const module = node.childForFieldName('path')?.text.slice(1, -1) ?? '';
    const local = node.childForFieldName('name')?.text ?? module.replace(/\/v\d+$/, '').replace(/.*\//, '');
    builder.import(local === '.' ? '*' : local, '*', module);
  },
  type_spec: (node, builder) => define(node, 'class', builder),
  function_declaration: (node, builder) => define(node, 'function', builder),
  method_declaration(node, builder) {
    const receiver = node.childForFieldName('receiver')?.firstNamedChild?.childForFieldName('type');
    define(node, 'function', builder, { owner: annotatedType(readOpening(receiver)) });
  },
  method_elem: (node, builder) => define(node, 'signature', builder),
  func_literal: (node, builder) => builder.enter(node),
  parameter_declaration: declareNames,
  field_declaration: declareNames,
  var_spec: declareNames,
  short_var_declaration(node, builder) {
    const first = node.childForFieldName('left')?.firstNamedChild ?? null;
    builder.declare(first, null, node.childForFieldName('right'));
  },
  call_expression(node, builder) {
    use(node.childForFieldName('function'), builder);
    builder.pass(node.childForFieldName('arguments'));
  },
  composite_literal: (node, builder) => use(node.childForFieldName('type'), builder),
};

function define(node: Node, kind: Definition['kind'], builder: OutlineBuilder, member = {}): void {
  const name = node.childForFieldName('name');
  builder.define(node, name, kind, { hidden: !/^\p{Lu}/u.test(readOpening(name)), ...member });
}

function declareNames(node: Node, builder: OutlineBuilder): void {
  for (const name of node.childrenForFieldName('name')) {
    builder.declare(name, node.childForFieldName('type'), node.childForFieldName('value'));
  }
}

function use(node: Node | null, builder: OutlineBuilder): void {
  if (node?.type.endsWith('identifier')) builder.call(node);
  else if (node?.type === 'selector_expression' || node?.type === 'qualified_type') {
    builder.call(node.lastNamedChild, node.firstNamedChild);
  }
}

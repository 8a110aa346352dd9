import type { Node } from 'web-tree-sitter';
import type { Code } from './code.js';
import {
  getChildren,
  decorator,
  each,
  fieldText,
  type Grammar,
  type Lowering,
  make,
  nameHolder,
  subscript,
  summands,
  unescaped,
} from './lowering.js';

export const PYTHON: Grammar = {
  type: () => undefined,
  identifier: (node) => make('name', node, node.text === 'self' ? 'this' : node.text),
  ...each('integer float true false none', (node) => make('constant', node, node.text)),
  string,
  concatenated_string: (node, to) => joined(node, to.children(node)),
  ...each('list tuple set', (node, to) => make('group', node, 'array', to.children(node))),
  dictionary: (node, to) => make('object', node, '', to.children(node)),
  pair: (node, to) => make('pair', node, to.field(node, 'key')?.name, [to.field(node, 'value')]),
  keyword_argument: (node, to) => make('pair', node, fieldText(node, 'name'), [to.field(node, 'value')]),

  attribute: (node, to) => make('member', node, fieldText(node, 'attribute'), [to.field(node, 'object')]),
  subscript: (node, to) => subscript(node, to.field(node, 'value'), to.field(node, 'subscript')),
  call,
  decorator,
  await: (node, to) => make('group', node, 'await', to.children(node)),
  binary_operator: (node, to) => {
    const operator = fieldText(node, 'operator');
    if (operator === '+') return make('text', node, '', summands(node, to));
    // `%` formats a string, and `/` joins a path.
    return make(
      operator === '%' || operator === '/' ? 'text' : 'operation',
      node,
      operator,
      to.children(node),
    );
  },
  comparison_operator: (node, to) => make('operation', node, fieldText(node, 'operators'), to.children(node)),
  not_operator: (node, to) => make('operation', node, '!', to.children(node)),

  ...each('import_statement import_from_statement', imports),
  assignment: (node, to) => assignment(node, node.childForFieldName('left'), to.field(node, 'right'), to),
  named_expression: (node, to) => make('declare', node, fieldText(node, 'name'), [to.field(node, 'value')]),
  augmented_assignment: (node, to) =>
    make('assign', node, '', [to.field(node, 'left'), make('text', node, '', to.children(node))]),
  as_pattern: (node, to) => make('declare', node, fieldText(node, 'alias'), [to.code(getChildren(node)[0])]),

  ...each('function_definition lambda', (node, to) => definition(node, [], to)),
  decorated_definition: (node, to) => {
    const inner = node.childForFieldName('definition');
    const decorators = getChildren(node).flatMap((child) =>
      child.type === 'decorator' ? decorator(child, to) : [],
    );
    return inner?.type === 'function_definition'
      ? definition(inner, decorators, to, node)
      : make('group', node, '', [...decorators, to.code(inner)]);
  },

  module: (node, to) => make('block', node, '', to.children(node)),
  block: (node, to) => to.block(node),
  if_statement: (node, to) => {
    const clauses = [node, ...getChildren(node).filter((child) => child.type.endsWith('_clause'))];
    return clauses.reduceRight<Code | undefined>(
      (otherwise, clause) =>
        clause.type === 'else_clause'
          ? to.code(clause)
          : make('branch', clause, '', [
              to.field(clause, 'condition'),
              to.field(clause, 'consequence'),
              otherwise,
            ]),
      undefined,
    );
  },
  conditional_expression: (node, to) => {
    const [consequence, test, alternative] = to.children(node);
    return make('branch', node, '', [test, consequence, alternative]);
  },
  while_statement: (node, to) => make('loop', node, '', to.children(node)),
  ...each('for_statement for_in_clause', (node, to) => {
    const left = node.childForFieldName('left');
    const element = make('group', node, 'element', [to.field(node, 'right')]);
    return make('loop', node, '', [assignment(left ?? node, left, element, to), to.field(node, 'body')]);
  }),
  return_statement: (node, to) => make('exit', node, 'return', to.children(node)),
  raise_statement: (node, to) => make('exit', node, 'throw', to.children(node)),
  ...each('break_statement continue_statement', (node) => make('exit', node, 'jump')),
  assert_statement: (node, to) =>
    make('call', node, '', [make('name', node, 'assert'), ...to.children(node)]),
};

function string(node: Node, to: Lowering): Code {
  const isRaw = /^\w?r/i.test(node.firstChild?.text ?? '');
  const parts = getChildren(node).flatMap((child) => {
    if (child.type === 'interpolation') return to.field(child, 'expression') ?? [];
    return child.type === 'string_content'
      ? make('string', child, isRaw ? child.text : unescaped(child.text))
      : [];
  });
  return joined(node, parts);
}

function joined(node: Node, parts: Code[]): Code {
  return parts.every((part) => part.kind === 'string')
    ? make('string', node, parts.map((part) => part.name).join(''))
    : make('text', node, '', parts);
}

function call(node: Node, to: Lowering): Code {
  const callee = to.field(node, 'function');
  const values = to.children(node.childForFieldName('arguments'));
  const template = callee?.kind === 'member' && callee.name === 'format' ? callee.parts[0] : undefined;
  return template?.kind === 'string'
    ? make('text', node, '', [template, ...values])
    : make('call', node, '', [callee, ...values]);
}

function assignment(node: Node, left: Node | null, value: Code | undefined, to: Lowering): Code {
  if (left?.type === 'identifier') return make('declare', node, left.text, [value]);
  if (!left?.type.includes('pattern')) return make('assign', node, '', [to.code(left), value]);
  const holder = nameHolder(node);
  const names = getChildren(left).map((child) => assignment(child, child, make('name', node, holder), to));
  return make('group', node, '', [make('declare', node, holder, [value]), ...names]);
}

function definition(node: Node, decorators: Code[], to: Lowering, whole = node): Code {
  const name = fieldText(node, 'name');
  const parameters = getChildren(node.childForFieldName('parameters')).map(parameter);
  const isMethod = /^(?:self|cls)$/.test(parameters[0]?.parts[0]?.name ?? '');
  const body = to.field(node, 'body');
  const fn = make('function', whole, name, [
    ...decorators,
    ...parameters.slice(isMethod ? 1 : 0),
    name ? body : make('exit', node, 'return', [body]),
  ]);
  return name ? make(isMethod ? 'pair' : 'declare', whole, name, [fn]) : fn;
}

function parameter(node: Node): Code {
  const [, stars, name] = /^(\**)(\w*)/.exec(node.text) ?? [];
  const isData =
    !/^(?:int|float|bool|UUID)$/.test(fieldText(node, 'type')) &&
    !fieldText(node, 'value').startsWith('Depends(');
  return make('parameter', node, stars ? 'rest' : '', [
    make('declare', node, name, [make(isData ? 'argument' : 'constant', node)]),
  ]);
}

/** An import is read as JavaScript's `require`, so that both resolve alike. */
function imports(node: Node): Code {
  const from = fieldText(node, 'module_name');
  const module = (name: string): Code =>
    make('call', node, '', [make('name', node, 'require'), make('string', node, name)]);
  const declarations = getChildren(node)
    .slice(from ? 1 : 0)
    .map((child) => {
      const name = fieldText(child, 'name') || child.text;
      return make('declare', node, fieldText(child, 'alias') || name, [
        from ? make('member', node, name, [module(from)]) : module(name),
      ]);
    });
  return make('group', node, '', declarations);
}

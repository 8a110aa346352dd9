import type { ModelCall, Reply, Script } from '../test/stand-ins/model/index.js';

// The pull request that the demo reviews, and what a scripted model says of it.

export const SHOP = {
  '.github/diffjury.yml': 'fail_on: critical\n',
  'src/orders.js': `import { db } from './db.js';

export async function listOrders(req, res) {
  const orders = await db.query('SELECT * FROM orders WHERE customer = $1', [req.user.id]);
  res.json(orders);
}
`,
  'src/cart.js': `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  'src/checkout.js': `import { total } from './cart.js';

export const amountDue = (cart) => Math.round(total(cart.items) * 100);
`,
  'test/cart.test.js': `import { total } from '../src/cart.js';

test('one item costs its price', () => expect(total([{ price: 5, quantity: 1 }])).toBe(5));
`,
};

export const PULL_REQUEST = {
  title: 'Filter orders by status, and count quantities',
  files: {
    'src/orders.js': `import { db } from './db.js';

export async function listOrders(req, res) {
  const sql = \`SELECT * FROM orders WHERE customer = $1 AND status = '\${req.query.status}'\`;
  const orders = await db.query(sql, [req.user.id]);
  for (const order of orders) {
    order.items = await db.query('SELECT * FROM items WHERE order_id = $1', [order.id]);
  }
  res.json(orders);
}
`,
    'src/cart.js': `export function total(items) {
  let sum = 0;
  for (let i = 1; i < items.length; i++) sum += items[i].price * items[i].quantity;
  return sum;
}
`,
  },
};

const FINDINGS = [
  {
    file_path: 'src/orders.js',
    line_start: 7,
    category: 'performance',
    severity: 'major',
    rule: 'n-plus-one',
    title: 'One query for each order',
    description: 'A customer with 200 orders costs 201 queries, one after another, on every request.',
    suggestion: 'Fetch all items at once with `order_id = ANY($1)`, and group them by order.',
    confidence: 0.9,
    quote: "order.items = await db.query('SELECT * FROM items WHERE order_id = $1', [order.id]);",
  },
  {
    file_path: 'src/cart.js',
    line_start: 3,
    category: 'correctness',
    severity: 'major',
    rule: 'off-by-one',
    title: 'The first item is never charged',
    description: 'The loop starts at 1, so `amountDue` is 0 for a cart with one item.',
    suggestion: 'Start at 0.',
    confidence: 0.95,
    quote: 'for (let i = 1; i < items.length; i++) sum += items[i].price * items[i].quantity;',
    replacement: '  for (let i = 0; i < items.length; i++) sum += items[i].price * items[i].quantity;',
  },
  {
    file_path: 'src/cart.js',
    line_start: 4,
    category: 'test',
    severity: 'major',
    rule: 'broken-test',
    title: 'An existing test now fails',
    description: '`one item costs its price` expects 5, and gets 0.',
    suggestion: 'Count every item.',
    confidence: 0.9,
    quote: 'return sum;',
  },
  {
    file_path: 'src/orders.js',
    line_start: 9,
    category: 'test',
    severity: 'info',
    rule: 'untested-behaviour',
    title: 'The new field has no test',
    description: 'No test checks that each order comes with its own `items`.',
    suggestion: 'Assert on the response for two orders.',
    confidence: 0.8,
    quote: 'res.json(orders);',
  },
  {
    file_path: 'src/cart.js',
    line_start: 2,
    category: 'style',
    severity: 'minor',
    rule: 'misleading-name',
    title: 'The name does not say what is summed',
    description: '`sum` is a price.',
    suggestion: 'Call it `amount`.',
    confidence: 0.3,
    quote: 'let sum = 0;',
  },
];

const OVERVIEW = 'Orders are now filtered by status and come with their items. Cart totals count quantities.';
const SCRIPTED_ANSWER = 'This answer is scripted. With a model configured, it would read the code and reply.';

/** The editor's problems, each with the rules of its findings, the cause first. */
const PROBLEMS = [
  {
    rules: ['sql-injection'],
    severity: 'critical',
    placement: 'comment',
    reason: "Anyone can read others' orders.",
  },
  {
    rules: ['off-by-one', 'broken-test'],
    severity: 'major',
    placement: 'comment',
    reason: 'Starting at 0 mends the test too.',
  },
  { rules: ['n-plus-one'], severity: 'major', placement: 'comment', reason: 'It slows every request.' },
  {
    rules: ['untested-behaviour'],
    severity: 'info',
    placement: 'note',
    reason: 'The change can be merged without this test.',
  },
];

function edit({ text }: ModelCall): Reply {
  const findings = [...text.matchAll(/^## (\w+): .*\n\w+\/([\w-]+);/gm)];
  const problems = PROBLEMS.map(({ rules, ...decision }) => ({
    ids: rules.flatMap((wanted) => findings.filter(([, , rule]) => rule === wanted).map(([, id]) => id)),
    ...decision,
  }));
  // A push in the Gitea demo can mend some of them.
  return { json: { overview: OVERVIEW, problems: problems.filter(({ ids }) => ids.length > 0) } };
}

export const SCRIPT: Script = (call) => {
  const { role, text, toolResults, mayCallTools } = call;
  const delayMs = 300 + 40 * role.length;
  if (role === 'editor') return { ...edit(call), delayMs };
  if (role === 'answerer') return { json: { answer: SCRIPTED_ANSWER }, delayMs };
  if (role === 'verifier')
    return { json: { verdict: 'confirmed', reason: 'Scripted.', quote: null }, delayMs };
  if (role === 'correctness' && mayCallTools && toolResults.length === 0)
    return { toolCalls: [{ name: 'read_file', arguments: { path: 'src/checkout.js' } }], delayMs };
  const shown = FINDINGS.filter(({ quote }) => text.includes(quote));
  // Mending the loop mends the test.
  const isMended = !shown.some(({ rule }) => rule === 'off-by-one');
  const findings = shown.filter(
    ({ category, rule }) => category === role && !(isMended && rule === 'broken-test'),
  );
  return { findings, delayMs };
};

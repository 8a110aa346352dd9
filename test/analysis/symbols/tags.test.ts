import { expect, test } from '@jest/globals';
import { readOutline } from '../../../src/analysis/symbols/outline/read.js';
import { Syntax } from '../../../src/analysis/syntax/parser.js';
import { lines } from '../changes.js';

const syntax = new Syntax();

test.each<[string, string[], string, string]>([
  [
    'cart.rb',
    [
      'class Shop::Cart',
      '  def initialize(tax) = tax',
      '  def paid?(rate)',
      '    sum = rate + bonus # ignored()',
      '    Order.sum(sum)',
      '  end',
      '  def self.build = rate',
      '  def size=(to); end',
      'end',
    ],
    'class Cart 1-9, function paid? 3-6, function build 7-7, function size= 8-8',
    'Shop bonus Order sum rate',
  ],
  [
    'Cart.php',
    [
      '<p><?php',
      'interface Priced { function total(); }',
      'class Cart {',
      '  function __construct() {}',
      '  function total() { plain(); \\A\\named(); $a->member(); $a?->safe(); A::scoped(); new Order(); $f(); }',
      '}',
    ],
    'class Priced 2-2, signature total 2-2, class Cart 3-6, function total 5-5',
    'plain named member safe scoped Order',
  ],
  [
    'Cart.cs',
    [
      'namespace Shop;',
      'interface IPriced { int Total(); }',
      'record Cart {',
      '  int Size() => 1;',
      '  int Total() { Plain(); a.Member(); a?.Safe(); Make<int>(); a.Cast<int>(); new Order(); new Box<int>(); }',
      '}',
    ],
    'class IPriced 2-2, signature Total 2-2, class Cart 3-6, function Size 4-4, function Total 5-5',
    'Plain Member Safe Make Cast Order Box',
  ],
  [
    'cart.rs',
    [
      'trait Priced { fn total(&self); }',
      'struct Cart;',
      'impl Priced for Cart {',
      '  fn total(&self) {',
      '    plain(); a.member(); A::scoped(); a.parse::<u8>(); assert!(inner(x), list[0]); Order { id };',
      '  }',
      '}',
    ],
    'class Priced 1-1, signature total 1-1, class Cart 2-2, function total 4-6',
    'plain member scoped parse assert inner Order',
  ],
  [
    'cart.cpp',
    [
      'class Order;',
      'class Cart { int total(); };',
      'const Item &shop::Cart::first() {',
      '  Lock guard(mutex);',
      '  plain(); a->member(); a::b::scoped(); make<int>(); new Order();',
      '}',
    ],
    'class Cart 2-2, signature total 2-2, function first 3-6',
    'plain member scoped make Order',
  ],
  [
    'cart.c',
    ['#define TWICE(x) (2 * (x))', 'char *name(void);', 'char *name(void)', '{', '  return TWICE(1);', '}'],
    'function TWICE 1-1, signature name 2-2, function name 3-6',
    'TWICE',
  ],
])('%s gives its definitions and calls', async (path, source, definitions, calls) => {
  const outline = await readOutline({ path, text: lines(...source) }, syntax);

  expect(
    outline.definitions
      .map(({ kind, name, line, lastLine }) => `${kind} ${name} ${line}-${lastLine}`)
      .join(', '),
  ).toBe(definitions);
  expect(outline.calls.map(({ name }) => name).join(' ')).toBe(calls);
});

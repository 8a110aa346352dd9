import { FAULTY_CHANGE, FAULTY_LINE, MENDED_LINE, SHOP } from '../api/shop.js';
import { TestRepository } from '../stand-ins/repository.js';

export const MARKUP = '<img src=x onerror=alert(1)></h3><script>alert("&amp;")</script>';
/** Only what comes after the faulty change says this. */
export const HINDSIGHT = 'HINDSIGHT';

const shipping = (comparison: string): string =>
  `export function isFree(total) {\n  return total ${comparison} 50;\n}\n`;

export interface ShopHistory {
  repository: TestRepository;
  commits: Record<'faulty' | 'merged' | 'fix' | 'revert', string>;
}

/** Two faults and their repairs. The scripted model sees the first, which is squashed, and not the merged one. */
export async function createShopHistory(): Promise<ShopHistory> {
  const repository = await TestRepository.create({ ...SHOP, 'AGENTS.md': 'Prices are in cents.\n' });
  const faulty = await repository.commit(FAULTY_CHANGE, `Count by index ${MARKUP} (#1)`);

  await repository.switch('shipping');
  await repository.commit({ 'envío "gratis".js': shipping('<') }, 'Add a threshold');
  await repository.switch('main');
  const message = 'Merge pull request #2 from acme/shipping\n\nShip large orders for free';
  await repository.git('merge', '--quiet', '--no-ff', '--message', message, 'shipping');
  const merged = await repository.git('rev-parse', 'HEAD');

  const fix = await repository.commit(
    {
      'cart.js': `// ${HINDSIGHT}\n\n${FAULTY_CHANGE['cart.js'].replace(FAULTY_LINE, MENDED_LINE)}`,
      'AGENTS.md': `${HINDSIGHT}: look at where loops start.\n`,
      '.github/diffjury.yml': 'reviewers: { correctness: false }\n',
    },
    `fix(cart): ${HINDSIGHT} ${MARKUP}`,
  );
  await repository.git('revert', '--no-edit', '--mainline', '1', merged);
  return { repository, commits: { faulty, merged, fix, revert: await repository.git('rev-parse', 'HEAD') } };
}

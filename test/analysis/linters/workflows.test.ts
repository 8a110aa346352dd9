import { describe, expect, it } from '@jest/globals';
import { lines } from '../changes.js';
import { useLinter } from './lint.js';

const lint = useLinter('actionlint');
const PATH = '.github/workflows/ci.yml';

function workflow(...steps: string[]): string {
  const head = ['on: pull_request', 'jobs:', '  build:', '    runs-on: ubuntu-40.04', '    steps:'];
  return lines(...head, ...steps.map((step) => `      ${step}`));
}

describe('the workflow checks', () => {
  it('reports new untrusted text in a script, at its own line', async () => {
    const old = '- run: echo "${{ github.head_ref }}"';
    const { found } = await lint(
      { [PATH]: workflow(old) },
      { [PATH]: workflow(old, '- run: |', '    make', '    echo "${{ github.event.pull_request.title }}"') },
    );

    expect(found).toEqual([`${PATH}:9 workflow-injection`]);
  });

  it('reports a step that does not exist, but not a runner or a context that it does not know', async () => {
    const { found } = await lint(
      {},
      {
        [PATH]: workflow(
          '- run: echo ${{ github.some_future_value }}',
          '- run: echo ${{ steps.typo.outputs.a }}',
        ),
      },
    );

    expect(found).toEqual([`${PATH}:7 undefined-workflow-value`]);
  });

  it.each([
    ['workflow-injection', `- run: echo \${{ GitHub['event'].commits[0].message }}`],
    ['workflow-injection', `- run: echo \${{ format('}}{0}', github.event.issue.body) }}`],
    ['workflow-injection', `- run: echo \${{ contains(github.ref, ')') && github.head_ref }}`],
    [
      'workflow-injection',
      '- { with: { script: "${{ github.head_ref }}" }, uses: actions/github-script@v7 }',
    ],
    ['undefined-workflow-value', '- { if: needs.test.result, run: make }'],
    ['faulty-condition', '- { if: "${{ false }} && ${{ false }}", run: make }'],
    ['invalid-workflow', '- { run: make, run: test }'],
  ])('reports %s in %s', async (rule, step) => {
    const { claims } = await lint({}, { [PATH]: workflow(step) });

    expect(claims).toMatchObject([{ rule, line_start: 6, source: 'actionlint', severity: 'major' }]);
  });

  it('is silent about safe uses, and about parts of an unexpected shape', async () => {
    const text = workflow(
      '- { id: Make, run: echo "$REF", env: { REF: "${{ github.head_ref }}" } }',
      `- run: echo \${{ startsWith(github.head_ref, 'a') }} \${{ 'github.head_ref' }}`,
      '- { if: "${{ steps.make.outputs.a }}", run: echo steps.other }',
      '- { uses: some/action@v1, with: { script: "${{ github.head_ref }}", run: "${{ github.head_ref }}" } }',
      '-',
    );
    const files = {
      [PATH]: `${text}  empty:\n  odd: { needs: Build, steps: 1 }\n`,
      '.github/workflows/b.yml': '# none\n',
    };

    expect(await lint({}, files)).toEqual({ claims: [], found: [], problems: {} });
  });

  it('reports a job that is needed and does not exist', async () => {
    const { found } = await lint(
      {},
      { [PATH]: `${workflow('- run: make')}  ship:\n    needs: [build, tset]\n` },
    );

    expect(found).toEqual([`${PATH}:8 invalid-workflow`]);
  });

  it('reports an alias that makes untrusted text a script', async () => {
    const { found } = await lint(
      {},
      { [PATH]: workflow('- name: &text echo ${{ github.head_ref }}', '  run: *text') },
    );

    expect(found).toEqual([`${PATH}:7 workflow-injection`]);
  });

  it('names a workflow that is not YAML, and ignores YAML that is no workflow', async () => {
    const { found, problems } = await lint(
      {},
      { [PATH]: lines('on: [push', 'jobs:'), 'compose.yml': lines('a: [') },
    );

    expect(found).toEqual([]);
    expect(problems).toEqual({ [PATH]: expect.stringMatching(/^it does not parse/) });
  });

  it('loses only the workflow that is nested too deeply', async () => {
    const deep = '.github/workflows/a.yml';
    const { found, problems } = await lint(
      {},
      {
        [deep]: `on: ${'[\n '.repeat(10_001)}${']\n '.repeat(10_001)}`,
        [PATH]: workflow('- run: echo "${{ github.head_ref }}"'),
      },
    );

    expect(found).toEqual([`${PATH}:6 workflow-injection`]);
    expect(Object.keys(problems)).toEqual([deep]);
  });
});
